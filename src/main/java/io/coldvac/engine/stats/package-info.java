/**
 * The cumulative statistics that a stopped server keeps in {@code pg_stat}, by which autovacuum chooses its tables. It
 * touches only that directory. The files have no checksum and no lengths, so one is replaced only if every entry in it
 * is known, and then whole, by a rename.
 */
@NullMarked
package io.coldvac.engine.stats;

import org.jspecify.annotations.NullMarked;
