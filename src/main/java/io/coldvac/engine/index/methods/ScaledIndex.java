package io.coldvac.engine.index.methods;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.PackedIndex;
import io.coldvac.engine.index.support.Figure;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/**
 * For an index whose way of splitting pages has no model here. Its present density is the best guess at that of a
 * build, unless a vacuum has thinned it out: then the usual one is taken.
 */
final class ScaledIndex implements PackedIndex {
    /** Splits alone do not leave less than this share of the usual density. */
    private static final double THINNED = 0.6;

    private final int blocks;
    private final int leastPages;
    private final double usualDensity;
    private final Predicate<Page> showsVacuum;
    private volatile boolean vacuumed;

    ScaledIndex(int blocks, int leastPages, double usualDensity, Predicate<Page> showsVacuum) {
        this.blocks = blocks;
        this.leastPages = leastPages;
        this.usualDensity = usualDensity;
        this.showsVacuum = showsVacuum;
    }

    @Override
    public void count(int block, Page page, long[] tids, int count, LongPredicate kept) {
        if (showsVacuum.test(page)) {
            vacuumed = true;
        }
    }

    @Override
    public long pages(Map<String, Number> figures, double keptShare) {
        double used = blocks - (double) PackedIndexes.figure(figures, Figure.FREE_SPACE) / Page.BYTES;
        boolean thinned = vacuumed || used < THINNED * usualDensity * blocks;
        double needed = thinned ? Math.min(blocks, used / usualDensity) : blocks;
        return Math.max(leastPages, Math.round(needed * keptShare));
    }

    @Override
    public boolean isRough() {
        return true;
    }
}
