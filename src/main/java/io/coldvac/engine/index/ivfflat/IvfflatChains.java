package io.coldvac.engine.index.ivfflat;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.PgvectorPages;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** The chains of an IVFFlat index as a scan found them, in five bytes for each page. */
final class IvfflatChains {
    private final IvfflatLists lists;

    /** 0 for a page that holds no entries. */
    private final int[] next;

    private final boolean[] lostEntries;

    IvfflatChains(IvfflatLists lists, int blocks) {
        this.lists = lists;
        next = new int[blocks];
        lostEntries = new boolean[blocks];
    }

    void note(int block, Page page, boolean lost) {
        next[block] = PgvectorPages.next(page);
        lostEntries[block] |= lost;
    }

    /** Checks the chains, and returns the lists whose inserts would pass over new room, with the first such page. */
    Map<IvfflatLists.Head, Integer> newInsertPages(IndexReader.Faults faults) {
        Map<IvfflatLists.Head, Integer> moved = new HashMap<>();
        BitSet seen = new BitSet();
        for (IvfflatLists.Head head : lists.heads()) {
            boolean passedOver = true;
            for (int block = head.firstPage(); block != Pages.INVALID_BLOCK; block = next[block]) {
                if (next[block] == 0 || seen.get(block)) {
                    faults.report(block, "a list leads to this page, which is not one of its own");
                    break;
                }
                seen.set(block);
                passedOver &= block != head.insertPage();
                if (passedOver && lostEntries[block]) {
                    moved.putIfAbsent(head, block);
                }
            }
        }
        return moved;
    }
}
