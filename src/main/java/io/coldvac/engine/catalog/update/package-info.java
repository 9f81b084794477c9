/** What a job writes to pg_class and pg_database. Rows are changed in place, as VACUUM changes them. */
@NullMarked
package io.coldvac.engine.catalog.update;

import org.jspecify.annotations.NullMarked;
