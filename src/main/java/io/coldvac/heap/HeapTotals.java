package io.coldvac.heap;

import java.util.Arrays;

/** What was done to a heap's pages. Each worker counts by itself, and the counts are added when it has finished. */
public final class HeapTotals {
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

    HeapTotals(int cells) {
        bytesFreedByCell = new long[cells];
    }

    void add(HeapTotals other) {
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
        Arrays.setAll(bytesFreedByCell, cell -> bytesFreedByCell[cell] + other.bytesFreedByCell[cell]);
    }
}
