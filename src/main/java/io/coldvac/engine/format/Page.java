package io.coldvac.engine.format;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A view of one page, owned by one thread at a time.
 *
 * <pre>
 * 0 lsn | 8 checksum | 10 flags | 12 lower | 14 upper | 16 special | 18 size, version | 20 prune xid
 * 24 line pointers ... lower | free | upper ... items | special space
 * </pre>
 */
public final class Page {
    public static final int BYTES = 8192;
    public static final int WORDS = BYTES / 8;
    public static final int SECTOR_WORDS = 64;
    public static final int SECTORS = WORDS / SECTOR_WORDS;
    public static final int HEADER_BYTES = 24;
    public static final int MAX_LINE_POINTERS = (BYTES - HEADER_BYTES) / 4;

    public static final int HAS_FREE_LINES = 0x0001;
    public static final int FULL = 0x0002;
    public static final int ALL_VISIBLE = 0x0004;

    public static final int CHECKSUM = 8;
    private static final int FLAGS = 10;
    private static final int LOWER = 12;
    private static final int UPPER = 14;
    private static final int SPECIAL = 16;
    private static final int SIZE_AND_VERSION = 18;
    private static final int PRUNE_XID = 20;
    private static final int LAYOUT = BYTES | 4;
    private static final MemorySegment ZEROS = Arena.global().allocate(BYTES, 64);

    private final MemorySegment bytes;

    /** The same memory. A buffer's accessors are as fast once compiled, and far quicker to compile and before that. */
    private final ByteBuffer buffer;

    /** Views native memory of exactly one page. Heap memory would slow every access in the hot loops. */
    public Page(MemorySegment bytes) {
        if (bytes.byteSize() != BYTES || !bytes.isNative()) {
            throw new IllegalArgumentException("a page is " + BYTES + " bytes of native memory");
        }
        this.bytes = bytes;
        this.buffer = bytes.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A zeroed page that the garbage collector frees. For scratch use, not for each page read. */
    public static Page allocate() {
        return new Page(Arena.ofAuto().allocate(BYTES, 64));
    }

    public MemorySegment bytes() {
        return bytes;
    }

    public int u8(int at) {
        return buffer.get(at) & 0xFF;
    }

    public int u16(int at) {
        return buffer.getShort(at) & 0xFFFF;
    }

    public int i32(int at) {
        return buffer.getInt(at);
    }

    public long i64(int at) {
        return buffer.getLong(at);
    }

    public void putU8(int at, int value) {
        buffer.put(at, (byte) value);
    }

    public void putU16(int at, int value) {
        buffer.putShort(at, (short) value);
    }

    public void putI32(int at, int value) {
        buffer.putInt(at, value);
    }

    public void putI64(int at, long value) {
        buffer.putLong(at, value);
    }

    /** Reads a block number stored as two halves, the high one first. */
    public int blockId(int at) {
        return Integer.rotateLeft(i32(at), 16);
    }

    public void putBlockId(int at, int block) {
        putI32(at, Integer.rotateLeft(block, 16));
    }

    /** Reads an ItemPointer as a packed {@link Tid}. */
    public long tid(int at) {
        return Tid.of(blockId(at), u16(at + 4));
    }

    public void putTid(int at, long tid) {
        putBlockId(at, Tid.block(tid));
        putU16(at + 4, Tid.offset(tid));
    }

    public long lsn() {
        return Long.rotateLeft(i64(0), 32);
    }

    public void setLsn(long lsn) {
        putI64(0, Long.rotateLeft(lsn, 32));
    }

    public int checksum() {
        return u16(CHECKSUM);
    }

    public void setChecksum(int checksum) {
        putU16(CHECKSUM, checksum);
    }

    public int flags() {
        return u16(FLAGS);
    }

    public boolean hasFlag(int flag) {
        return (flags() & flag) != 0;
    }

    public void setFlag(int flag, boolean on) {
        putU16(FLAGS, on ? flags() | flag : flags() & ~flag);
    }

    public int lower() {
        return u16(LOWER);
    }

    public void setLower(int lower) {
        putU16(LOWER, lower);
    }

    public int upper() {
        return u16(UPPER);
    }

    public void setUpper(int upper) {
        putU16(UPPER, upper);
    }

    public int special() {
        return u16(SPECIAL);
    }

    public int pruneXid() {
        return i32(PRUNE_XID);
    }

    public void setPruneXid(int xid) {
        putI32(PRUNE_XID, xid);
    }

    /** Whether the page was never initialised. After {@link #checkHeader()} that means all zero. */
    public boolean isNew() {
        return upper() == 0;
    }

    public int gapBytes() {
        return upper() - lower();
    }

    /** The number of line pointers; offset numbers run from 1 to this. */
    public int maxOffset() {
        return Math.max(0, lower() - HEADER_BYTES) >> 2;
    }

    public void setMaxOffset(int count) {
        setLower(HEADER_BYTES + 4 * count);
    }

    public int linePointer(int offsetNumber) {
        return i32(HEADER_BYTES - 4 + 4 * offsetNumber);
    }

    /** The same from a copy of a page. */
    public static int linePointer(long[] words, int offsetNumber) {
        int index = HEADER_BYTES / 4 - 1 + offsetNumber;
        return (int) (words[index >> 1] >>> (index << 5));
    }

    public void setLinePointer(int offsetNumber, int linePointer) {
        putI32(HEADER_BYTES - 4 + 4 * offsetNumber, linePointer);
    }

    /** Where an item starts, having checked that it exists, has {@code minLength} bytes and lies among the items. */
    public int item(int offsetNumber, int minLength) {
        if (offsetNumber < 1 || offsetNumber > maxOffset()) {
            throw new CorruptPageException("there is no item " + offsetNumber);
        }
        return checkItem(offsetNumber, linePointer(offsetNumber), minLength, upper(), special());
    }

    /** The form of {@link #item} for loops that have read the header once. */
    public static int checkItem(int offsetNumber, int linePointer, int minLength, int upper, int special) {
        int start = LinePointer.offset(linePointer);
        int length = LinePointer.length(linePointer);
        if ((start - upper | special - start - length | length - minLength | -(start & 7)) < 0) {
            throw badItem(offsetNumber, start, length);
        }
        return start;
    }

    private static CorruptPageException badItem(int offsetNumber, int start, int length) {
        return new CorruptPageException(
                "item " + offsetNumber + " has an impossible position (" + start + ") or length (" + length + ")");
    }

    /** Accepts an all-zero page or a consistent header. */
    public void checkHeader() {
        if (isNew()) {
            if (bytes.mismatch(ZEROS) >= 0) {
                throw new CorruptPageException("the header is that of a new page, but the page is not empty");
            }
            return;
        }
        int special = special();
        boolean ordered = HEADER_BYTES <= lower() && lower() <= upper() && upper() <= special && special <= BYTES;
        if (!ordered || (special & 7) != 0 || flags() > 7 || u16(SIZE_AND_VERSION) != LAYOUT) {
            throw new CorruptPageException("the page header is invalid (lower " + lower() + ", upper " + upper()
                    + ", special " + special + ", flags " + flags() + ", size and version " + u16(SIZE_AND_VERSION)
                    + ")");
        }
    }

    /** Makes this an empty page. The LSN stays, because without WAL it must not change. */
    public void initialize(int specialBytes) {
        long lsn = lsn();
        bytes.fill((byte) 0);
        setLsn(lsn);
        setLower(HEADER_BYTES);
        setUpper(BYTES - Bytes.align(specialBytes));
        putU16(SPECIAL, upper());
        putU16(SIZE_AND_VERSION, LAYOUT);
    }

    public void copyFrom(Page other) {
        bytes.copyFrom(other.bytes);
    }

    public boolean hasSameBytes(Page other) {
        return bytes.mismatch(other.bytes) < 0;
    }

    /** Copies {@code count} 8-byte words, from the one with index {@code first} on. */
    public void getWords(int first, long[] target, int at, int count) {
        MemorySegment.copy(bytes, Bytes.I64, 8L * first, target, at, count);
    }

    /** The reverse of {@link #getWords}. */
    public void putWords(int first, long[] source, int at, int count) {
        MemorySegment.copy(source, at, bytes, Bytes.I64, 8L * first, count);
    }

    /** Makes this an all-zero page. */
    public void clear() {
        bytes.fill((byte) 0);
    }

    /** Copies bytes within the page; the ranges may overlap. */
    public void copyWithin(int from, int to, int length) {
        MemorySegment.copy(bytes, from, bytes, to, length);
    }
}
