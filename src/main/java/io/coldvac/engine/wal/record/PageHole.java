package io.coldvac.engine.wal.record;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import java.lang.foreign.MemorySegment;

/** The part of a page that a full-page image leaves out, and that replay fills with zeros. */
public record PageHole(int start, int length) {
    private static final MemorySegment ZEROS = Page.allocate().bytes();

    static PageHole of(Page page, ForkType fork, int block) {
        return hasTrueGap(page, fork, block) ? new PageHole(page.lower(), page.gapBytes()) : longestZeroRun(page);
    }

    int end() {
        return start + length;
    }

    /**
     * Whether nothing lies between {@code pd_lower} and {@code pd_upper}. The maps keep all their contents there. So do
     * metapages from before PostgreSQL 11 and GIN data pages from before 9.4, which pg_upgrade carries along; both
     * kinds left {@code pd_lower} at the header's end.
     */
    private static boolean hasTrueGap(Page page, ForkType fork, int block) {
        int lower = page.lower();
        boolean ordered = Page.HEADER_BYTES <= lower && lower <= page.upper() && page.upper() <= Page.BYTES;
        return fork == ForkType.MAIN && ordered && (isHeapPage(page) || (block != 0 && lower > Page.HEADER_BYTES));
    }

    /** Every index method has a special space, and the heap has none. */
    public static boolean isHeapPage(Page page) {
        return page.special() == Page.BYTES;
    }

    /** Replay accepts a hole anywhere, and the map pages of a small table are nearly all zeros. */
    private static PageHole longestZeroRun(Page page) {
        int bestStart = 0;
        int bestLength = 0;
        // Only a run that covers the word at this distance can be longer than the best so far.
        for (int at = Page.HEADER_BYTES; at + bestLength < Page.BYTES; at += Long.BYTES) {
            if (page.i64(at) == 0 && page.i64(at + bestLength) == 0) {
                long zeros = MemorySegment.mismatch(page.bytes(), at, Page.BYTES, ZEROS, at, Page.BYTES);
                int length = zeros < 0 ? Page.BYTES - at : (int) zeros & -Long.BYTES;
                if (length > bestLength) {
                    bestStart = at;
                    bestLength = length;
                }
                at += length;
            }
        }
        return new PageHole(bestStart, bestLength);
    }
}
