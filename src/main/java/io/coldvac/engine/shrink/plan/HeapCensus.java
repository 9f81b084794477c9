package io.coldvac.engine.shrink.plan;

import io.coldvac.engine.heap.Heap;

/** What a heap held before it was shrunk. Its space is counted in cells of equal width, as a vacuum reports it. */
public final class HeapCensus {
    private final int blocksPerCell;
    private final long[] freeBytes;
    private final long[] deadBytes;
    private long liveRows;
    private long deadTuples;
    private long deadItems;

    HeapCensus(int blocks) {
        blocksPerCell = Heap.blocksPerCell(blocks);
        freeBytes = new long[Math.ceilDiv(blocks, blocksPerCell)];
        deadBytes = new long[freeBytes.length];
    }

    void add(int block, int free, int dead) {
        freeBytes[block / blocksPerCell] += free;
        deadBytes[block / blocksPerCell] += dead;
    }

    void count(long rows, long tuplesDead, long itemsDead) {
        liveRows += rows;
        deadTuples += tuplesDead;
        deadItems += itemsDead;
    }

    void add(HeapCensus other) {
        count(other.liveRows, other.deadTuples, other.deadItems);
        for (int cell = 0; cell < freeBytes.length; cell++) {
            freeBytes[cell] += other.freeBytes[cell];
            deadBytes[cell] += other.deadBytes[cell];
        }
    }

    public int blocksPerCell() {
        return blocksPerCell;
    }

    public int cells() {
        return freeBytes.length;
    }

    public long freeBytes(int cell) {
        return freeBytes[cell];
    }

    public long deadBytes(int cell) {
        return deadBytes[cell];
    }

    public long liveRows() {
        return liveRows;
    }

    public long deadTuples() {
        return deadTuples;
    }

    public long deadItems() {
        return deadItems;
    }
}
