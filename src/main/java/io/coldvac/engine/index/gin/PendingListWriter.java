package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidBatch;
import io.coldvac.engine.index.support.TidRemap;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.tid.TidMap;

/** Copies the pending list page by page, without the rows that are dead or have moved to the entry tree. */
final class PendingListWriter {
    private final NewFork target;
    private final TidRemap remap;

    /** The last page that stays. It waits to learn whether another follows. */
    private final Page tail = Page.allocate();

    private int tailBlock = Pages.INVALID_BLOCK;
    private int pages;
    private long rows;
    private long merged;

    PendingListWriter(NewFork target, TidMap map, PendingMerge merge) {
        this.target = target;
        this.remap = new TidRemap(TidBatch.MAX_TUPLES, (tids, count) -> {
            map.map(tids, count);
            merged += merge.hideMoved(tids, count);
        });
    }

    void copy(Page page) {
        remap.batch.collectTuples(page);
        remap.applyToTuples(page);
        if (page.maxOffset() > 0) {
            append(page);
        }
    }

    /** Ends the list, whose pages are adjacent, and describes it in a copy of the old metapage. */
    void finish(GinMeta old, Page metapage) {
        writeTail(Pages.INVALID_BLOCK);
        GinMeta.setHead(metapage, pages == 0 ? Pages.INVALID_BLOCK : tailBlock - pages + 1);
        GinMeta.setTail(metapage, tailBlock, tail.gapBytes());
        GinMeta.subtractPending(metapage, old.pendingPages() - pages, (int) (old.pendingRows() - rows));
    }

    /** The tuples of dead rows. */
    long removed() {
        return remap.removed() - merged;
    }

    private void append(Page page) {
        int block = target.reserve();
        writeTail(block);
        tail.copyFrom(page);
        tailBlock = block;
        PendingList.recount(tail, remap.batch);
        pages++;
        rows += GinPage.count(tail);
    }

    private void writeTail(int right) {
        if (pages > 0) {
            GinPage.setRight(tail, right);
            target.put(tailBlock, tail);
        }
    }
}
