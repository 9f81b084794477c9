package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidBatch;

/** The TIDs on a leaf of a posting tree: a row of short posting lists, or before 9.4 a plain array. */
final class DataLeaf {
    private final PostingLists lists;
    private final TidBatch batch;
    /** For each list of the page last collected, where its TIDs end in the batch. */
    private final int[] listEnds = new int[Page.BYTES / PostingLists.HEADER_BYTES];

    private int listCount;

    DataLeaf(PostingLists lists) {
        this.lists = lists;
        this.batch = lists.batch();
    }

    /** Fills the batch. */
    void collect(Page page) {
        if (!GinPage.has(page, GinPage.COMPRESSED)) {
            Pages.require(arrayEnd(page) <= GinPage.SPECIAL, "the page claims more entries than fit on it");
            batch.setCount(0);
            batch.appendArray(page, GinPage.DATA_START, GinPage.count(page));
            return;
        }
        int end = page.lower();
        Pages.require(end >= GinPage.DATA_START, "pd_lower lies before the posting lists");
        lists.load(page, GinPage.DATA_START, end);
        listCount = 0;
        for (int at = GinPage.DATA_START; at < end; ) {
            int first = batch.count();
            at = lists.decode(page, at, end);
            Pages.require(
                    first == 0 || batch.tids()[first - 1] < batch.tids()[first], "the posting lists are out of order");
            listEnds[listCount++] = batch.count();
        }
    }

    /** Removes the TIDs that the batch, filled by {@link #collect}, knows to be dead. At least one survives. */
    void removeDead(Page page) {
        if (!GinPage.has(page, GinPage.COMPRESSED)) {
            GinPage.setCount(page, batch.putLive(page, GinPage.DATA_START, 0, batch.count()));
            page.setLower(arrayEnd(page));
            return;
        }
        int end = GinPage.DATA_START;
        for (int list = 0, first = 0; list < listCount; first = listEnds[list++]) {
            end = lists.encodeLive(page, end, first, listEnds[list] - first);
        }
        page.setLower(end);
    }

    static void removeAll(Page page) {
        GinPage.addFlags(page, GinPage.COMPRESSED);
        GinPage.setCount(page, 0);
        page.setLower(GinPage.DATA_START);
    }

    static void setRight(Page page, int block) {
        GinPage.setRight(page, block);
        if (!GinPage.has(page, GinPage.COMPRESSED)) {
            Pages.coverData(page, arrayEnd(page));
        }
    }

    private static int arrayEnd(Page page) {
        return GinPage.DATA_START + GinPage.count(page) * IndexTuple.TID_BYTES;
    }
}
