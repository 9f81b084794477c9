package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Page;

/** Makes one compressed posting list at a time, in the form that {@link PostingLists} reads. */
final class PostingEncoder {
    private final byte[] gaps = new byte[Page.BYTES];
    private long firstTid;
    private int gapBytes;

    /** Takes TIDs from {@code first} on, at least one, while they fit an even {@code maxBytes}. Returns the next. */
    int encode(long[] tids, int first, int end, int maxBytes) {
        int limit = maxBytes - PostingLists.HEADER_BYTES;
        int length = 0;
        int next = first + 1;
        for (long previous = PostingLists.dense(tids[first]); next < end; next++) {
            long value = PostingLists.dense(tids[next]);
            int longer = PostingLists.putLongGap(gaps, length, value - previous);
            if (longer > limit) {
                break;
            }
            length = longer;
            previous = value;
        }
        firstTid = tids[first];
        gapBytes = length;
        return next;
    }

    /** The size of the list, with its padding. */
    int bytes() {
        return PostingLists.HEADER_BYTES + gapBytes + (gapBytes & 1);
    }

    void store(Page page, int start) {
        PostingLists.put(page, start, firstTid, gaps, gapBytes);
    }
}
