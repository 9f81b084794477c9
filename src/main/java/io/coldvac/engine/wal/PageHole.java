package io.coldvac.engine.wal;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;

/** The part of a page that a full-page image leaves out, and that replay fills with zeros. */
record PageHole(int start, int length) {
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
    static boolean isHeapPage(Page page) {
        return page.special() == Page.BYTES;
    }

    /** Replay accepts a hole anywhere, and the map pages of a small table are nearly all zeros. */
    private static PageHole longestZeroRun(Page page) {
        int bestStart = 0;
        int bestLength = 0;
        int runStart = Page.HEADER_BYTES;
        for (int at = Page.HEADER_BYTES; at < Page.BYTES; at += Long.BYTES) {
            int next = at + Long.BYTES;
            if (page.i64(at) != 0) {
                runStart = next;
            } else if (next - runStart > bestLength) {
                bestStart = runStart;
                bestLength = next - runStart;
            }
        }
        return new PageHole(bestStart, bestLength);
    }
}
