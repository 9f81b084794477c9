package io.coldvac.engine.index.support;

import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.tid.TidMap;
import java.util.BitSet;

/** Gives the heap TIDs of one page after another their new values, and counts them. One instance serves one thread. */
public final class TidRemap {
    public final TidBatch batch;
    private final TidMap map;
    private long removed;
    private long remaining;

    public TidRemap(int maxTidsPerPage, TidMap map) {
        this.batch = new TidBatch(maxTidsPerPage);
        this.map = map;
    }

    /** Replaces the TIDs in the batch, marks the dead ones there, and returns how many those are. */
    public int apply() {
        int dead = batch.remap(map);
        removed += dead;
        remaining += batch.count() - dead;
        return dead;
    }

    /**
     * Deletes the dead items of a page whose plain tuples the batch has just collected, and gives the others their new
     * TIDs. Returns how many it deleted.
     */
    public int applyToTuples(Page page) {
        int dead = apply();
        if (dead > 0) {
            batch.deleteDeadItems(page, 1);
        }
        long[] tids = batch.tids();
        for (int i = 0, offset = 1, count = batch.count(); i < count; i++) {
            if (tids[i] != TidMap.DEAD) {
                page.putTid(LinePointer.offset(page.linePointer(offset++)), tids[i]);
            }
        }
        return dead;
    }

    public long removed() {
        return removed;
    }

    public long remaining() {
        return remaining;
    }

    /** The figures of an index that has one entry for each row. */
    public RewriteStats stats(NewFork target, BitSet reusablePages) {
        return new RewriteStats(target.blocks(), remaining, removed, reusablePages);
    }
}
