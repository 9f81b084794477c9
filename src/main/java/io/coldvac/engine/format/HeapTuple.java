package io.coldvac.engine.format;

/**
 * The header of a heap tuple that starts at byte {@code at} of a page.
 *
 * <pre>0 xmin | 4 xmax | 8 cid | 12 ctid | 18 infomask2 | 20 infomask | 22 hoff | 23 null bitmap</pre>
 */
public final class HeapTuple {
    public static final int HEADER_BYTES = 23;
    public static final int MAX_PER_PAGE = 291;

    public static final int HAS_NULL = 0x0001;
    public static final int HAS_EXTERNAL = 0x0004;

    /** Only a tuple from before PostgreSQL 12 has an OID in its header. */
    public static final int HAS_OID = 0x0008;

    public static final int XMAX_KEY_SHARE_LOCK = 0x0010;
    public static final int XMAX_EXCLUSIVE_LOCK = 0x0040;
    public static final int XMAX_LOCK_ONLY = 0x0080;
    public static final int XMIN_COMMITTED = 0x0100;
    public static final int XMIN_INVALID = 0x0200;
    public static final int XMIN_FROZEN = XMIN_COMMITTED | XMIN_INVALID;
    public static final int XMAX_COMMITTED = 0x0400;
    public static final int XMAX_INVALID = 0x0800;
    public static final int XMAX_IS_MULTI = 0x1000;
    /** Set by VACUUM FULL before PostgreSQL 9.0. */
    public static final int MOVED = 0xC000;
    /** Every infomask bit that describes xmax. */
    public static final int XMAX_BITS =
            XMAX_COMMITTED | XMAX_INVALID | XMAX_IS_MULTI | XMAX_KEY_SHARE_LOCK | XMAX_EXCLUSIVE_LOCK | XMAX_LOCK_ONLY;

    // In infomask2.
    public static final int ATTRIBUTE_COUNT = 0x07FF;
    public static final int KEYS_UPDATED = 0x2000;
    public static final int HOT_UPDATED = 0x4000;
    public static final int HEAP_ONLY = 0x8000;

    /** Where the infomasks and the header's length are in the third word. */
    public static final long MASK_BITS = 0x00FF_FFFF_FFFF_0000L;

    /** The upper twelve bits of the infomask all describe transactions. */
    private static final int TRANSACTION_BITS = 0xFFF0;

    private HeapTuple() {}

    public static int xmin(Page page, int at) {
        return page.i32(at);
    }

    public static int xmax(Page page, int at) {
        return page.i32(at + 4);
    }

    /** Xmin and xmax together, for comparing headers. {@code words} is a copy of the page. */
    public static long xids(long[] words, int linePointer) {
        return LinePointer.word(words, linePointer, 0);
    }

    /** Both infomasks and the header's length together, for comparing headers. */
    public static long masks(long[] words, int linePointer) {
        return LinePointer.word(words, linePointer, 2) & MASK_BITS;
    }

    public static long ctid(Page page, int at) {
        return page.tid(at + 12);
    }

    public static int infomask2(Page page, int at) {
        return page.u16(at + 18);
    }

    public static int infomask(Page page, int at) {
        return page.u16(at + 20);
    }

    public static void setInfomask(Page page, int at, int infomask) {
        page.putU16(at + 20, infomask);
    }

    /** Where the column data starts, counted from the tuple's start. */
    public static int dataOffset(Page page, int at) {
        return page.u8(at + 22);
    }

    public static void setDataOffset(Page page, int at, int dataOffset) {
        page.putU8(at + 22, dataOffset);
    }

    /** For the tuple that starts at word {@code first} of a copy, as are the next two. */
    public static void setXmax(long[] words, int first, int xmax) {
        words[first] = (words[first] & 0xFFFF_FFFFL) | (long) xmax << 32;
    }

    /** Also takes back what infomask2 says of an update. */
    public static void clearXmax(long[] words, int first) {
        setXmax(words, first, Xids.INVALID);
        words[first + 2] &= ~((long) (HOT_UPDATED | KEYS_UPDATED) << 16);
    }

    public static void setInfomask(long[] words, int first, int infomask) {
        int word = first + 2;
        words[word] = (words[word] & ~(0xFFFFL << 32)) | (long) infomask << 32;
    }

    /** Makes the tuple that starts at word {@code first} a frozen row without a past, whose own place is {@code tid}. */
    public static void freezeAt(long[] words, int first, long tid) {
        long history = 0xFFFF | (long) (KEYS_UPDATED | HOT_UPDATED | HEAP_ONLY) << 16 | (long) TRANSACTION_BITS << 32;
        words[first] &= 0xFFFF_FFFFL;
        words[first + 1] = (tid & 0xFFFF_0000_0000L) | (tid >>> 16) << 48;
        words[first + 2] = (words[first + 2] & ~history) | (tid & 0xFFFF) | (long) (XMIN_FROZEN | XMAX_INVALID) << 32;
    }

    /** For a multixact: a share lock from before 9.3 comes through pg_upgrade with a number that means nothing. */
    public static boolean isUpgradedLock(int infomask) {
        return (infomask & (XMAX_LOCK_ONLY | XMAX_EXCLUSIVE_LOCK | XMAX_KEY_SHARE_LOCK)) == XMAX_LOCK_ONLY;
    }

    /** Whether xmax only locked the row. The exclusive bit alone is how servers before 9.3 said so. */
    public static boolean isLockOnly(int infomask) {
        return (infomask & XMAX_LOCK_ONLY) != 0
                || (infomask & (XMAX_IS_MULTI | XMAX_KEY_SHARE_LOCK | XMAX_EXCLUSIVE_LOCK)) == XMAX_EXCLUSIVE_LOCK;
    }
}
