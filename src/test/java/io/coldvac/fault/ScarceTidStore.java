package io.coldvac.fault;

import io.coldvac.engine.tid.BitmapTidStore;
import io.coldvac.engine.tid.DeadTidStore;
import io.coldvac.engine.tid.DeadTids;
import io.coldvac.engine.vacuum.request.VacuumOptions;

/** Claims that each group of blocks fills the smallest memory allowed, so that a small table takes several rounds. */
record ScarceTidStore(DeadTidStore store) implements DeadTidStore {
    static final Factory FACTORY = blocks -> new ScarceTidStore(new BitmapTidStore(blocks));

    @Override
    public Writer writer() {
        return store.writer();
    }

    @Override
    public DeadTids reader() {
        return store.reader();
    }

    @Override
    public boolean hasBlock(int block) {
        return store.hasBlock(block);
    }

    @Override
    public void offsets(int block, long[] offsets) {
        store.offsets(block, offsets);
    }

    @Override
    public long bytes() {
        return store.bytes();
    }

    @Override
    public int maxBytesPerGroup() {
        return (int) VacuumOptions.MIN_WORK_MEM_BYTES;
    }
}
