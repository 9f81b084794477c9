package io.coldvac.engine.index.gin;

import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.NewFork;

/** One level of a new posting tree. Its pages are filled up, as CREATE INDEX fills them. */
final class DataLevel extends GinLevel<DataLevel> {
    /** The server's limit for one of a leaf's lists. */
    private static final int MAX_LIST_BYTES = 384;

    private long lastKey;

    private DataLevel(NewFork target, int flags) {
        super(target, flags);
    }

    static DataLevel leaves(NewFork target) {
        return new DataLevel(target, GinPage.DATA | GinPage.LEAF | GinPage.COMPRESSED);
    }

    /** Adds the first {@code count} TIDs to the leaves. */
    void addTids(PostingEncoder encoder, long[] tids, int count) {
        for (int next = 0; next < count; ) {
            if (page.gapBytes() < PostingLists.HEADER_BYTES) {
                split();
            }
            next = encoder.encode(tids, next, count, Math.min(MAX_LIST_BYTES, page.gapBytes()));
            encoder.store(page, page.lower());
            page.setLower(page.lower() + encoder.bytes());
            lastKey = tids[next - 1];
        }
    }

    @Override
    DataLevel newParent() {
        return new DataLevel(target, GinPage.DATA);
    }

    /** The rightmost page of a level has no bound. */
    @Override
    void linkFrom(DataLevel above, int ownBlock) {
        long bound = GinPage.right(page) == Pages.INVALID_BLOCK ? 0 : lastKey;
        GinPage.setRightBound(page, bound);
        if (above.page.gapBytes() < GinPage.DOWNLINK_BYTES) {
            above.split();
        }
        GinPage.appendChild(above.page, ownBlock, bound);
        above.lastKey = bound;
    }
}
