package io.coldvac.engine.index.support;

import io.coldvac.engine.edit.PageCompactor;
import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.tid.DeadTids;
import io.coldvac.engine.tid.TidMap;

/** The heap TIDs of one page, and which of them are dead. One instance serves one thread, page after page. */
public final class TidBatch {
    /** The most tuples with a header and a line pointer that fit a page. */
    public static final int MAX_TUPLES = (Page.BYTES - Page.HEADER_BYTES) / (IndexTuple.HEADER_BYTES + 4);

    private final long[] tids;
    private final long[] dead;
    private final PlainTuples plainTuples = new PlainTuples();
    private int count;

    public TidBatch(int capacity) {
        tids = new long[capacity];
        dead = new long[capacity / Long.SIZE + 2];
    }

    /** For the page that the batch was filled from. */
    public PageCompactor compactor() {
        return plainTuples.compactor;
    }

    /** For loops that fill the batch themselves and then call {@link #setCount}. */
    public long[] tids() {
        return tids;
    }

    /** An answer of the last {@link #lookup}. */
    public boolean isDead(int position) {
        return (dead[position >>> 6] >>> position & 1) != 0;
    }

    /** The answers for the 64 TIDs from {@code first} on, or for fewer if {@code end} comes sooner. */
    public long deadBits(int first, int end) {
        long bits = dead[first >>> 6] >>> first | dead[(first >>> 6) + 1] << 1 << ~first;
        return bits & Bits.lowest(end - first);
    }

    public long liveBits(int first, int end) {
        return deadBits(first, end) ^ Bits.lowest(end - first);
    }

    public int count() {
        return count;
    }

    public void setCount(int count) {
        this.count = count;
    }

    /** Only overlapping items can make a page claim more TIDs than fit on it. */
    public void checkRoom(int total) {
        if (total > tids.length) {
            throw new CorruptPageException("the page claims more entries than fit on it");
        }
    }

    /** Takes the TID of each item, on a page whose items are all plain index tuples. */
    public void collectTuples(Page page) {
        if (!collect(page, 1, true)) {
            // The quick loop does not know which item it was.
            for (int offset = 1; offset <= count; offset++) {
                IndexTuple.header(page, offset, page.linePointer(offset), page.upper(), page.special());
            }
        }
    }

    /** The same from {@code firstOffset} on. Returns false if an item is malformed or has the method's flag. */
    public boolean tryCollectUnflagged(Page page, int firstOffset) {
        return collect(page, firstOffset, false);
    }

    private boolean collect(Page page, int firstOffset, boolean flagAllowed) {
        Pages.require(page.maxOffset() <= MAX_TUPLES, "the page has more line pointers than items can fit on it");
        count = page.maxOffset() - firstOffset + 1;
        checkRoom(count);
        return plainTuples.collect(page, firstOffset, flagAllowed, tids);
    }

    /** Whether the tuples just collected are known to have this size, all of them. */
    public boolean areAllOfSize(int bytes) {
        return plainTuples.uniformBytes() == bytes;
    }

    public void append(long tid) {
        checkRoom(count + 1);
        tids[count++] = tid;
    }

    /** Appends an array of ItemPointers. The special space behind it lets each be read as a whole word. */
    public void appendArray(Page page, int start, int length) {
        int first = count;
        checkRoom(first + length);
        // With a constant stride the compiler checks the bounds once.
        for (int i = 0; i < length; i++) {
            tids[first + i] = page.i64(start + i * IndexTuple.TID_BYTES);
        }
        count = first + length;
        IndexTuple.toTids(tids, first, count);
    }

    /** Takes the TIDs that an array of tuples of one size begin with. */
    public void collectArray(Page page, int start, int length, int tupleBytes) {
        checkRoom(length);
        for (int i = 0; i < length; i++) {
            tids[i] = page.i64(start + i * tupleBytes);
        }
        count = length;
        IndexTuple.toTids(tids, 0, count);
    }

    /** Writes the live ones of {@code length} TIDs from {@code first} on as ItemPointers, and returns their number. */
    public int putLive(Page page, int start, int first, int length) {
        int kept = 0;
        for (int from = first; from < first + length; from += Long.SIZE) {
            for (long live = liveBits(from, first + length); live != 0; live &= live - 1) {
                page.putTid(start + IndexTuple.TID_BYTES * kept++, tids[from + Bits.trailingZeros(live)]);
            }
        }
        return kept;
    }

    /** Returns how many are dead. */
    public int lookup(DeadTids deadTids) {
        return deadTids.lookup(tids, count, dead);
    }

    /** Replaces the TIDs by their new ones, and answers as a {@link #lookup} does. */
    int remap(TidMap map) {
        map.map(tids, count);
        int found = 0;
        for (int first = 0; first < count; first += Long.SIZE) {
            long bits = 0;
            for (int i = first, end = Math.min(count, first + Long.SIZE); i < end; i++) {
                // Only TidMap.DEAD is negative.
                bits |= tids[i] >>> 63 << i;
            }
            dead[first / Long.SIZE] = bits;
            found += Long.bitCount(bits);
        }
        return found;
    }

    public int countDead(int first, int length) {
        int found = 0;
        for (int from = first; from < first + length; from += Long.SIZE) {
            found += Long.bitCount(deadBits(from, first + length));
        }
        return found;
    }

    /** Deletes the dead ones of the tuples just collected from {@code firstOffset} on and looked up. */
    public void deleteDeadItems(Page page, int firstOffset) {
        plainTuples.delete(page, firstOffset, dead, countDead(0, count));
    }
}
