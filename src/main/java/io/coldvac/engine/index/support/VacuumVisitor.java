package io.coldvac.engine.index.support;

import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;

/** One worker's part in the scan of an index: it looks up a page's TIDs together and counts what it finds. */
public abstract class VacuumVisitor implements PageVisitor {
    protected final TidBatch batch;

    private final DeadTids dead;
    private final TupleCounts totals;
    private final TupleCounts own = new TupleCounts();

    protected VacuumVisitor(int maxTidsPerPage, DeadTids dead, TupleCounts totals) {
        this.batch = new TidBatch(maxTidsPerPage);
        this.dead = dead;
        this.totals = totals;
    }

    /** Returns how many TIDs of the batch are dead, and counts them as removed: the round must see to that. */
    protected final int findDead() {
        int found = batch.lookup(dead);
        own.add(found, batch.count() - found);
        return found;
    }

    @Override
    public final PageWatch watch() {
        return batch.compactor().watch;
    }

    @Override
    public final void finish() {
        totals.add(own.removed(), own.remaining());
    }
}
