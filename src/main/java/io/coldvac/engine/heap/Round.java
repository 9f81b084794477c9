package io.coldvac.engine.heap;

import io.coldvac.engine.tid.DeadTidStore;
import java.util.concurrent.atomic.LongAdder;

/** The dead items that one pass over the indexes will remove. */
public final class Round {
    private final DeadTidStore store;
    private final int firstBlock;
    private final LongAdder pages = new LongAdder();
    private final LongAdder items = new LongAdder();

    public Round(DeadTidStore store, int firstBlock) {
        this.store = store;
        this.firstBlock = firstBlock;
    }

    public DeadTidStore store() {
        return store;
    }

    public int firstBlock() {
        return firstBlock;
    }

    public long pages() {
        return pages.sum();
    }

    public long items() {
        return items.sum();
    }

    void count(int morePages, int moreItems) {
        pages.add(morePages);
        items.add(moreItems);
    }
}
