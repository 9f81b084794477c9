/** What the catalogs say of a table's or an index's columns: their layout, their order and their operator classes. */
@NullMarked
package io.coldvac.engine.catalog.column;

import org.jspecify.annotations.NullMarked;
