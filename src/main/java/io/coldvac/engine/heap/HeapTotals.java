package io.coldvac.engine.heap;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.Fork;
import java.util.ArrayList;
import java.util.List;

/** What was done to a heap's pages. A run of pages counts once all of it has been visited, since only then is it committed. */
public final class HeapTotals {
    /** Pages that are done with; those that wait for the indexes are not. */
    public long pagesCounted;

    public long pagesChanged;
    public long tuplesRemoved;
    public long tuplesLive;
    public long tuplesRecentlyDead;
    public long tuplesFrozen;
    public long deadItemsRemoved;
    public long deadItemsKept;
    public long bytesFreed;

    /** Pages that were marked all-visible although they were not. */
    public long pagesWronglyVisible;

    /** The age of the oldest xmin that is still not frozen, or 0. */
    public int oldestXminAge;

    /** {@link #bytesFreed} for each of the heap's cells; see {@link Heap#blocksPerCell()}. */
    public final long[] bytesFreedByCell;

    private final List<RunTally.DoubtfulPage> doubtful = new ArrayList<>();

    public HeapTotals(int cells) {
        bytesFreedByCell = new long[cells];
    }

    synchronized void add(HeapTotals other, int firstCell) {
        pagesCounted += other.pagesCounted;
        pagesChanged += other.pagesChanged;
        tuplesRemoved += other.tuplesRemoved;
        tuplesLive += other.tuplesLive;
        tuplesRecentlyDead += other.tuplesRecentlyDead;
        tuplesFrozen += other.tuplesFrozen;
        deadItemsRemoved += other.deadItemsRemoved;
        deadItemsKept += other.deadItemsKept;
        bytesFreed += other.bytesFreed;
        pagesWronglyVisible += other.pagesWronglyVisible;
        oldestXminAge = Math.max(oldestXminAge, other.oldestXminAge);
        for (int cell = 0; cell < other.bytesFreedByCell.length; cell++) {
            bytesFreedByCell[firstCell + cell] += other.bytesFreedByCell[cell];
        }
    }

    synchronized void doubt(RunTally.DoubtfulPage page) {
        doubtful.add(page);
    }

    /** After a failed store has been recovered: takes out the figures of the pages that {@code heap} did not get. */
    public synchronized void takeBackLostPages(Fork heap) {
        Page stored = Page.allocate();
        for (RunTally.DoubtfulPage page : doubtful) {
            // A truncation follows the pages in the log, so one that was cut off had arrived.
            if (page.block() < heap.blocks()) {
                heap.read(page.block(), stored);
                if (!page.arrivedAs(stored)) {
                    pagesChanged--;
                    tuplesRemoved -= page.tuplesRemoved();
                    tuplesFrozen -= page.tuplesFrozen();
                    deadItemsRemoved -= page.deadItemsRemoved();
                    bytesFreed -= page.bytesFreed();
                }
            }
        }
        doubtful.clear();
    }
}
