package io.coldvac.engine.index.support;

import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import io.coldvac.engine.work.Spares;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One worker's part in the scan of an index: it looks up a page's TIDs together and counts what it finds. */
public abstract class VacuumVisitor implements PageVisitor {
    /** By capacity. */
    private static final Map<Integer, Spares<TidBatch>> BATCHES = new ConcurrentHashMap<>();

    protected final TidBatch batch;
    private final Spares<TidBatch> spares;

    private final DeadTids dead;
    private final TupleCounts totals;
    private final TupleCounts own = new TupleCounts();

    protected VacuumVisitor(int maxTidsPerPage, DeadTids dead, TupleCounts totals) {
        this.spares = BATCHES.computeIfAbsent(maxTidsPerPage, _ -> new Spares<>(() -> new TidBatch(maxTidsPerPage)));
        this.batch = spares.take();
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
        batch.setCount(0);
        spares.giveBack(batch);
    }
}
