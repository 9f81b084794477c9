package io.coldvac.engine.format;

/** A line pointer as one int: 15 bits of item offset, 2 of state, 15 of item length. */
public final class LinePointer {
    public static final int UNUSED = 0;
    public static final int NORMAL = 1;
    public static final int REDIRECT = 2;
    public static final int DEAD = 3;

    public static final int OFFSET_BITS = 0x7FFF;

    private LinePointer() {}

    /** Reads a word of an item in a copy of a page. The mask keeps a bad line pointer in bounds, and spares the compiler a check. */
    public static long word(long[] words, int linePointer, int index) {
        return words[(linePointer >>> 3) + index & words.length - 1];
    }

    public static int of(int offset, int state, int length) {
        return offset | state << 15 | length << 17;
    }

    /** Where the item starts in the page; for a redirect, the offset number that it leads to. */
    public static int offset(int linePointer) {
        return linePointer & OFFSET_BITS;
    }

    public static int state(int linePointer) {
        return linePointer >>> 15 & 3;
    }

    public static int length(int linePointer) {
        return linePointer >>> 17;
    }

    public static int withOffset(int linePointer, int offset) {
        return (linePointer & ~OFFSET_BITS) | offset;
    }
}
