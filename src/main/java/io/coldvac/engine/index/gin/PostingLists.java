package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidBatch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Decodes the compressed posting lists of one page into a batch, and encodes what survives. One instance serves one
 * thread.
 *
 * <pre>list: 0 first TID | 6 length of the gaps | 8 gaps, seven bits a byte, the low ones first | padding to 2</pre>
 *
 * A gap is the difference of two TIDs taken as {@code block << 11 | offset}. The sum of two gaps never needs more
 * bytes than both did, so a list cannot grow by losing TIDs.
 */
final class PostingLists {
    /** A gap takes a byte or more. */
    static final int MAX_TIDS = Page.BYTES;

    static final int HEADER_BYTES = 8;

    private static final int LENGTH = 6;
    private static final int OFFSET_BITS = 11;
    private static final int OFFSET_MASK = (1 << OFFSET_BITS) - 1;
    private static final int TID_BITS = 32 + OFFSET_BITS;
    private static final int MORE = 0x80;
    private static final int MAX_GAP_BYTES = 7;
    /** A gap below this takes four bytes at most, and is written as one int. */
    private static final int SHORT_GAP_LIMIT = 1 << 28;

    private static final VarHandle I32 = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** Heap copies, since loops run faster over arrays than over native memory. */
    private final byte[] input = new byte[Page.BYTES + MAX_GAP_BYTES];

    private final byte[] output = new byte[Page.BYTES + Integer.BYTES];
    private final TidBatch batch;

    PostingLists(TidBatch batch) {
        this.batch = batch;
    }

    TidBatch batch() {
        return batch;
    }

    /** Empties the batch, and prepares for lists that lie within this part of the page. */
    void load(Page page, int from, int to) {
        MemorySegment.copy(page.bytes(), ValueLayout.JAVA_BYTE, from, input, from, to - from);
        batch.setCount(0);
    }

    /** Appends the list at {@code start}, which must end by {@code limit}, to the batch. Returns its padded end. */
    int decode(Page page, int start, int limit) {
        Pages.require(start + HEADER_BYTES <= limit, "a posting list is cut short");
        int gapBytes = page.u16(start + LENGTH);
        int end = start + HEADER_BYTES + gapBytes;
        Pages.require(end + (gapBytes & 1) <= limit, "a posting list is cut short");
        batch.checkRoom(batch.count() + gapBytes + 1);
        long first = page.tid(start);
        Pages.require(Tid.offset(first) <= OFFSET_MASK, "a posting list begins with an impossible TID");
        decodeGaps(first, start + HEADER_BYTES, end);
        return end + (gapBytes & 1);
    }

    private void decodeGaps(long first, int from, int end) {
        byte[] bytes = input;
        long[] tids = batch.tids();
        int count = batch.count();
        tids[count++] = first;
        long value = dense(first);
        long faults = 0;
        int at = from;
        while (at < end) {
            int four = (int) I32.get(bytes, at);
            long gap = four & 0x7F;
            if ((four & 0x80) == 0) {
                at += 1;
            } else if ((four & 0x8000) == 0) {
                gap |= four >>> 1 & 0x3F80;
                at += 2;
            } else {
                gap |= (four >>> 1 & 0x3F80) | (four >>> 2 & 0x1FC000);
                long next = (byte) (four >>> 16);
                at += 3;
                for (int shift = 21; next < 0 && shift < 7 * MAX_GAP_BYTES; shift += 7) {
                    next = bytes[at++];
                    gap |= (next & (MORE - 1)) << shift;
                }
                faults |= next;
            }
            faults |= gap - 1;
            value += gap;
            tids[count++] = value >>> OFFSET_BITS << 16 | (value & OFFSET_MASK);
        }
        Pages.require(faults >= 0 && at == end && value >>> TID_BITS == 0, "a posting list cannot be decoded");
        batch.setCount(count);
    }

    /**
     * Writes the live ones of {@code count} TIDs in the batch, from {@code first} on, as a list at {@code start}. Returns
     * its padded end, or {@code start} if none is live.
     */
    int encodeLive(Page page, int start, int first, int count) {
        long[] tids = batch.tids();
        int end = first + count;
        int head = first;
        while (head < end && batch.isDead(head)) {
            head++;
        }
        if (head == end) {
            return start;
        }
        byte[] bytes = output;
        int length = 0;
        long previous = dense(tids[head]);
        for (int from = head + 1; from < end; from += Long.SIZE) {
            for (long live = batch.liveBits(from, end); live != 0; live &= live - 1) {
                long value = dense(tids[from + Bits.trailingZeros(live)]);
                long gap = value - previous;
                previous = value;
                length = gap < SHORT_GAP_LIMIT ? putShortGap(bytes, length, (int) gap) : putLongGap(bytes, length, gap);
            }
        }
        return put(page, start, tids[head], bytes, length);
    }

    /** Stores a list whose gaps are encoded, and returns its padded end. */
    static int put(Page page, int start, long firstTid, byte[] bytes, int length) {
        bytes[length] = 0;
        int padded = length + (length & 1);
        page.putTid(start, firstTid);
        page.putU16(start + LENGTH, length);
        MemorySegment.copy(bytes, 0, page.bytes(), ValueLayout.JAVA_BYTE, start + HEADER_BYTES, padded);
        return start + HEADER_BYTES + padded;
    }

    private static int putShortGap(byte[] bytes, int at, int gap) {
        // Each addition doubles all that lies above a group of seven bits, which frees the bit for the byte's flag.
        int spread = gap + (gap & -0x80);
        spread += spread & -0x8000;
        spread += spread & -0x800000;
        int lastByte = (31 - Integer.numberOfLeadingZeros(spread)) >> 3;
        I32.set(bytes, at, spread | 0x808080 >> (24 - 8 * lastByte));
        return at + lastByte + 1;
    }

    static int putLongGap(byte[] bytes, int at, long gap) {
        int end = at;
        long left = gap;
        for (; left >= MORE; left >>>= 7) {
            bytes[end++] = (byte) (left | MORE);
        }
        bytes[end] = (byte) left;
        return end + 1;
    }

    static long dense(long tid) {
        return tid >>> 16 << OFFSET_BITS | (tid & OFFSET_MASK);
    }
}
