package io.coldvac.engine.format;

/** Bitmaps that are arrays of words, with bit 0 of word 0 first. */
public final class Bits {
    private Bits() {}

    /** A word with the lowest {@code count} bits set, or with all of them. The count is 1 or more. */
    public static long lowest(int count) {
        return -1L >>> -Math.min(Long.SIZE, count);
    }

    /** Sets the bits of {@code word} from {@code position} on. The bitmap need only reach the last that is set. */
    public static void setAt(long[] bitmap, int position, long word) {
        bitmap[position >>> 6] |= word << position;
        long carried = word >>> 1 >>> ~position;
        if (carried != 0) {
            bitmap[(position >>> 6) + 1] |= carried;
        }
    }

    /**
     * As {@link Long#numberOfTrailingZeros}, for loops over tuples. Only the optimising compiler knows an instruction
     * for that one, and a command mostly runs without it: the library's code then takes six unpredictable branches.
     */
    public static int trailingZeros(long bits) {
        return Long.bitCount(~bits & (bits - 1));
    }

    /** As {@link Long#numberOfLeadingZeros}, and without branches for the same reason. */
    public static int leadingZeros(long bits) {
        long below = bits | bits >>> 1;
        below |= below >>> 2;
        below |= below >>> 4;
        below |= below >>> 8;
        below |= below >>> 16;
        return Long.bitCount(~(below | below >>> 32));
    }
}
