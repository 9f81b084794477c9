package io.coldvac.engine.format;

/** Bitmaps that are arrays of words, with bit 0 of word 0 first. */
public final class Bits {
    /** Each run of six bits occurs once in it, so its top six bits after a shift tell how far that was. */
    private static final long DE_BRUIJN = 0x03F7_9D71_B4CB_0A89L;

    private static final byte[] SHIFTS = new byte[Long.SIZE];

    static {
        for (byte shift = 0; shift < Long.SIZE; shift++) {
            SHIFTS[(int) (DE_BRUIJN << shift >>> 58)] = shift;
        }
    }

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
     * As {@link Long#numberOfTrailingZeros} of a word that is not 0, for loops over tuples. Only the optimising compiler
     * knows an instruction for that one, and a command mostly runs without it: the library's code then takes six
     * unpredictable branches.
     */
    public static int trailingZeros(long bits) {
        return SHIFTS[(int) (((bits & -bits) * DE_BRUIJN) >>> 58)];
    }
}
