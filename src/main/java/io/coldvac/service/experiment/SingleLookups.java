package io.coldvac.service.experiment;

import io.coldvac.engine.tid.DeadTidStore;
import io.coldvac.engine.tid.DeadTids;

/** A store whose readers answer a batch one TID at a time, finding the block anew for each. */
record SingleLookups(DeadTidStore store) implements DeadTidStore {
    @Override
    public DeadTids reader() {
        DeadTids batching = store.reader();
        return tid -> batching.contains(tid);
    }

    @Override
    public Writer writer() {
        return store.writer();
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
        return store.maxBytesPerGroup();
    }
}
