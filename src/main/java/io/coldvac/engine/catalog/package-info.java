/**
 * The databases, tables and indexes of a stopped cluster. It reads pages through {@code engine.page} only.
 *
 * <p>A server answers these questions from its caches. Here catalogs are read by sequential scan, one database at a
 * time and only when asked for, and never through their indexes.
 *
 * <p>Nothing absent is taken for empty. A missing pg_index row would leave an index pointing at freed slots, so each
 * gap is an error that names the file.
 */
@NullMarked
package io.coldvac.engine.catalog;

import org.jspecify.annotations.NullMarked;
