package io.coldvac.engine.index;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * What the vacuum of an index did, over all rounds.
 *
 * @param tuplesRemaining the index's reltuples; -1 to take the table's
 * @param pagesDeleted all deleted pages, new and old
 * @param reusablePages the pages for the index's free space map; null where the method keeps none
 */
public record IndexStats(
        long tuplesRemoved,
        long tuplesRemaining,
        int pagesNewlyDeleted,
        int pagesDeleted,
        @Nullable BitSet reusablePages) {}
