package io.coldvac.engine.format;

/** A tuple id packed in a long: the block number above 16 bits of offset number. Packed ids sort as TIDs do. */
public final class Tid {
    private Tid() {}

    public static long of(int block, int offset) {
        return Integer.toUnsignedLong(block) << 16 | offset;
    }

    public static int block(long tid) {
        return (int) (tid >>> 16);
    }

    public static int offset(long tid) {
        return (int) tid & 0xFFFF;
    }

    public static String toString(long tid) {
        return "(" + (tid >>> 16) + "," + offset(tid) + ")";
    }
}
