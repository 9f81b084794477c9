package io.coldvac.engine.index;

import java.util.BitSet;

/**
 * The index that a rewrite makes.
 *
 * @param blocks the length of its main fork
 * @param tuples its reltuples; -1 to take the table's
 * @param tuplesRemoved the entries for dead rows that were left out
 * @param reusablePages the pages for its free space map. The old map describes another file, and has to go
 */
public record RewriteStats(int blocks, long tuples, long tuplesRemoved, BitSet reusablePages) {}
