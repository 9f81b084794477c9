package io.coldvac.engine.heap;

import io.coldvac.engine.tid.DeadTidStore;

/** The scan of a table with indexes: a page with dead items is deferred, and they go into the dead-TID store. */
final class DeadItemCollector implements HeapVisitor.Disposal {
    private final DeadTidStore.Writer writer;
    private final Round round;
    private final long[] bitmap = new long[DeadTidStore.OFFSET_WORDS];
    private int pages;
    private int items;

    DeadItemCollector(Round round) {
        this.round = round;
        this.writer = round.store().writer();
    }

    @Override
    public DeadItems decide(int block, PagePlan plan) {
        if (plan.deadCount == 0) {
            return DeadItems.KEEP;
        }
        plan.deadBitmap(bitmap);
        writer.add(block, bitmap);
        pages++;
        items += plan.deadCount;
        return DeadItems.DEFER;
    }

    @Override
    public void endRun() {
        writer.flush();
        round.count(pages, items);
        pages = 0;
        items = 0;
    }
}
