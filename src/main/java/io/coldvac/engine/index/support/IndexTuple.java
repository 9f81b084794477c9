package io.coldvac.engine.index.support;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;

/**
 * The 8-byte header of an index tuple, read as one long.
 *
 * <pre>0 block, high half | 2 block, low half | 4 offset number | 6 flags and size</pre>
 */
public final class IndexTuple {
    public static final int HEADER_BYTES = 8;
    public static final int TID_BYTES = 6;
    /** The flag in {@link #info} whose meaning is left to the access method. */
    public static final int METHOD_FLAG = 0x2000;

    private static final int OFFSET = 4;
    private static final int INFO = 6;
    private static final int SIZE_MASK = 0x1FFF;

    private IndexTuple() {}

    /** The header of the tuple that a line pointer leads to, having checked that the two agree. */
    public static long header(Page page, int offsetNumber, int linePointer, int upper, int special) {
        long header = page.i64(Page.checkItem(offsetNumber, linePointer, HEADER_BYTES, upper, special));
        if (size(header) != LinePointer.length(linePointer)) {
            throw malformed(offsetNumber, "another size than its line pointer");
        }
        return header;
    }

    /** The form for single reads. */
    public static long header(Page page, int offsetNumber) {
        return page.i64(page.item(offsetNumber, HEADER_BYTES));
    }

    /** The packed TID in the low six bytes of any word. */
    public static long tid(long header) {
        return (header & 0xFFFF) << 32 | (header & 0xFFFF0000L) | (header >>> 32 & 0xFFFF);
    }

    /** A packed TID as the six bytes of an ItemPointer. */
    public static long stored(long tid) {
        return tid >>> 32 | (tid & 0xFFFF0000L) | (tid & 0xFFFF) << 32;
    }

    /** The header of a tuple with the same key as another and this size, without a TID or the method's flag. */
    public static long bareHeader(long header, int size) {
        return (long) ((info(header) & ~(METHOD_FLAG | SIZE_MASK)) | size) << 48;
    }

    /** The same with the method's flag, which says that {@code field} is in the place of a heap TID. */
    public static long flaggedHeader(long header, long field, int size) {
        return bareHeader(header, size | METHOD_FLAG) | stored(field);
    }

    public static long withBlock(long header, int block) {
        return (header & ~0xFFFFFFFFL) | stored(Tid.of(block, 0));
    }

    /** Replaces words by their TIDs. Alone, this loop becomes vector instructions. */
    static void toTids(long[] words, int first, int end) {
        for (int i = first; i < end; i++) {
            words[i] = tid(words[i]);
        }
    }

    public static int block(long header) {
        return Integer.rotateLeft((int) header, 16);
    }

    public static int offset(long header) {
        return (int) (header >>> 32) & 0xFFFF;
    }

    public static int info(long header) {
        return (int) (header >>> 48);
    }

    public static int size(long header) {
        return info(header) & SIZE_MASK;
    }

    /** Sets the offset half of the TID field, in which tuples with posting lists keep their length. */
    public static void setOffset(Page page, int start, int value) {
        page.putU16(start + OFFSET, value);
    }

    public static void clearMethodFlag(Page page, int start) {
        page.putU16(start + INFO, page.u16(start + INFO) & ~METHOD_FLAG);
    }

    /** Cuts a tuple down to its first {@code usedBytes} and their padding. The page is to be compacted afterwards. */
    public static void shorten(Page page, int offsetNumber, int usedBytes) {
        int linePointer = page.linePointer(offsetNumber);
        int start = LinePointer.offset(linePointer);
        int size = Bytes.align(usedBytes);
        for (int at = usedBytes; at < size; at++) {
            page.putU8(start + at, 0);
        }
        page.putU16(start + INFO, (page.u16(start + INFO) & ~SIZE_MASK) | size);
        page.setLinePointer(offsetNumber, LinePointer.of(start, LinePointer.state(linePointer), size));
    }

    /** {@code what} completes "item N has". */
    public static CorruptPageException malformed(int offsetNumber, String what) {
        return new CorruptPageException("item " + offsetNumber + " has " + what);
    }
}
