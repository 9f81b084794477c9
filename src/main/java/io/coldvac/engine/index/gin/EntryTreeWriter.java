package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.tid.TidMap;

/** Builds a new entry tree and its posting trees from entries that come in order: first the TIDs, then the key. */
final class EntryTreeWriter {
    /** GinMaxItemSize. A list takes a byte or more for each TID, so no entry holds more TIDs than this either. */
    private static final int MAX_ITEM_BYTES = 2712;

    private final NewFork target;
    private final EntryLevel leaves;
    private final DataLevel postingTree;
    private final PostingEncoder encoder = new PostingEncoder();

    /** The TIDs of the open entry that are not in its posting tree yet. */
    private final long[] held = new long[MAX_ITEM_BYTES];

    private int heldCount;
    private long[] joining = {};
    private int joined;
    private long lastTid = -1;
    private boolean hasTree;
    private int blocksBeforeEntry;
    private int dataPages;
    private long count;

    EntryTreeWriter(NewFork target) {
        this.target = target;
        leaves = new EntryLevel(target, GinPage.LEAF);
        postingTree = DataLevel.leaves(target);
    }

    /** Opens an entry. {@code moreTids} are in order, and are merged with those that follow. */
    void beginEntry(long[] moreTids) {
        joining = moreTids;
        joined = 0;
    }

    /** Adds the live ones of these TIDs to the open entry. */
    void addTids(long[] tids, int first, int end) {
        for (int i = first; i < end; i++) {
            long tid = tids[i];
            if (tid != TidMap.DEAD) {
                if (joined < joining.length) {
                    joinBefore(tid);
                }
                Pages.require(tid > lastTid, "the TIDs of one key are out of order");
                hold(tid);
            }
        }
    }

    /** A crash while the server merged the pending list leaves a row in both places. */
    private void joinBefore(long limit) {
        for (; joined < joining.length && joining[joined] < limit; joined++) {
            if (joining[joined] > lastTid) {
                hold(joining[joined]);
            }
        }
    }

    private void hold(long tid) {
        if (heldCount == held.length) {
            spill();
        }
        held[heldCount++] = tid;
        lastTid = tid;
    }

    private void spill() {
        if (!hasTree) {
            hasTree = true;
            blocksBeforeEntry = target.blocks();
        }
        postingTree.addTids(encoder, held, heldCount);
        heldCount = 0;
    }

    /** Gives the open entry the key of the old one at {@code start}, or drops it if it has no TID. */
    void endEntry(Page source, int start) {
        joinBefore(Long.MAX_VALUE);
        if (lastTid < 0) {
            return;
        }
        int keyBytes = EntryLeaf.keyBytes(source.i64(start));
        Pages.require(keyBytes <= MAX_ITEM_BYTES && keyBytes % 2 == 0, "an entry has a size that no key can have");
        int room = MAX_ITEM_BYTES - keyBytes;
        if (!hasTree && room >= PostingLists.HEADER_BYTES && encoder.encode(held, 0, heldCount, room) == heldCount) {
            int at = leaves.add(source, start, keyBytes, Bytes.align(keyBytes + encoder.bytes()));
            EntryLeaf.setList(leaves.page, at, keyBytes, heldCount);
            encoder.store(leaves.page, at + keyBytes);
        } else {
            spill();
            int root = postingTree.finish(target::reserve);
            dataPages += target.blocks() - blocksBeforeEntry;
            EntryLeaf.setTree(leaves.page, leaves.add(source, start, keyBytes, Bytes.align(keyBytes)), root);
        }
        count++;
        heldCount = 0;
        lastTid = -1;
        hasTree = false;
    }

    void finish() {
        leaves.finish(() -> GinPage.ROOT_BLOCK);
    }

    long count() {
        return count;
    }

    int dataPages() {
        return dataPages;
    }
}
