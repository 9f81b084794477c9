/** VACUUM for the files of a stopped PostgreSQL cluster. */
@NullMarked
package io.coldvac;

import org.jspecify.annotations.NullMarked;
