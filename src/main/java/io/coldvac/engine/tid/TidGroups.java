package io.coldvac.engine.tid;

import io.coldvac.engine.format.Tid;

/**
 * The layout of one group of a {@link BitmapTidStore}.
 *
 * <pre>which blocks are present | words per block | the present blocks' offset bitmaps, in order</pre>
 */
final class TidGroups {
    static final int PRESENT = 0;
    static final int STRIDE = 1;
    static final int BITMAPS = 2;
    static final long[] EMPTY = new long[BITMAPS];

    private TidGroups() {}

    static long[] groupOf(long[][] groups, int block) {
        int index = block >>> 6;
        return index < groups.length ? groups[index] : EMPTY;
    }

    /** Zero for an absent block. */
    static int strideOf(long[] group, int block) {
        return (int) (group[STRIDE] & -(group[PRESENT] >>> block & 1));
    }

    static int baseOf(long[] group, int block, int stride) {
        return BITMAPS + Long.bitCount(group[PRESENT] & (1L << block) - 1) * stride;
    }

    /** The word of the bitmap that has the TID's bit, or zero. */
    static long wordOf(long[][] groups, long tid) {
        int block = Tid.block(tid);
        long[] group = groupOf(groups, block);
        int stride = strideOf(group, block);
        int word = Tid.offset(tid) >>> 6;
        // Free of branches, because with random keys no predictor can tell a hit from a miss.
        int inside = (word - stride) >> 31;
        return group[baseOf(group, block, stride) + word & inside] & inside;
    }

    /** The highest offset number in the group, or 0. */
    static int lastOffsetOf(long[] group) {
        int stride = (int) group[STRIDE];
        long lastWords = 0;
        for (int at = BITMAPS + stride - 1; stride > 0 && at < group.length; at += stride) {
            lastWords |= group[at];
        }
        return Math.max(0, stride * Long.SIZE - 1 - Long.numberOfLeadingZeros(lastWords));
    }
}
