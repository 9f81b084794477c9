package io.coldvac.index.support;

import io.coldvac.format.Bytes;
import io.coldvac.format.LinePointer;
import io.coldvac.format.Page;
import io.coldvac.format.PageCompactor;
import java.lang.foreign.MemorySegment;

/**
 * The items of a page on which each is one index tuple with one TID: the hottest code of all but GIN and bloom. One
 * instance serves one thread. The loops have no branch that depends on an item, and work on a copy of the line
 * pointers, since array accesses are cheaper than those to native memory.
 */
final class PlainTuples {
    private static final int SLOTS = 1024;
    /** Indexing with this mask spares the compiler a bounds check. */
    private static final int SLOT_MASK = SLOTS - 1;

    private static final int ALIGNED_START = Page.BYTES - 8;
    private static final int SIZE_AND_METHOD_FLAG = 0x3FFF;

    private final int[] linePointers = new int[SLOTS];
    private final int[] holes = new int[SLOTS];
    private final int[] strays = new int[SLOTS];

    /** The size of every item, if they have just one and fill the item space; otherwise 0. */
    private int uniformBytes;

    /**
     * Puts the TIDs of the items from {@code firstOffset} on in {@code tids}. Returns false if an item is malformed,
     * or has the access method's flag where {@code flagAllowed} is false.
     */
    boolean collect(Page page, int firstOffset, boolean flagAllowed, long[] tids) {
        int last = page.maxOffset();
        int upper = page.upper();
        int special = page.special();
        int[] pointers = linePointers;
        MemorySegment.copy(page.bytes(), Bytes.I32, Page.HEADER_BYTES, pointers, 0, last);
        int sizeMask = flagAllowed ? SIZE_AND_METHOD_FLAG & ~IndexTuple.METHOD_FLAG : SIZE_AND_METHOD_FLAG;
        int skipped = firstOffset - 1;
        int mismatches = 0;
        for (int i = skipped; i < last; i++) {
            int linePointer = pointers[i];
            long header = page.i64(linePointer & ALIGNED_START);
            mismatches |= (IndexTuple.info(header) & sizeMask) ^ LinePointer.length(linePointer);
            tids[i - skipped] = IndexTuple.tid(header);
        }
        return mismatches == 0 && checkPlaces(last, upper, special);
    }

    /** A loop of its own, which the compiler turns into vector instructions. */
    private boolean checkPlaces(int last, int upper, int special) {
        int[] pointers = linePointers;
        int bytes = LinePointer.length(pointers[0]);
        int outside = 0;
        int otherSizes = 0;
        int starts = 0;
        for (int i = 0; i < last; i++) {
            int start = LinePointer.offset(pointers[i]);
            int length = LinePointer.length(pointers[i]);
            outside |= start - upper | special - start - length | length - IndexTuple.HEADER_BYTES | -(start & 7);
            otherSizes |= length ^ bytes;
            starts += start;
        }
        // An item that is off its place changes the sum. Such a page is left to the general compactor, which checks
        // all.
        boolean uniform = otherSizes == 0
                && bytes == Bytes.align(bytes)
                && special - upper == last * bytes
                && starts == last * upper + bytes * (last * (last - 1) / 2);
        uniformBytes = uniform ? bytes : 0;
        return outside >= 0;
    }

    /** Follows a {@link #collect} that succeeded. {@code dead} is in the order of its TIDs. */
    void delete(Page page, int firstOffset, boolean[] dead, int deadCount, PageCompactor compactor) {
        int last = page.maxOffset();
        int skipped = firstOffset - 1;
        int[] pointers = linePointers;
        int next = skipped;
        int holeCount = 0;
        int newUpper = page.upper() + deadCount * uniformBytes;
        for (int i = skipped; i < last; i++) {
            int linePointer = pointers[i];
            int gone = dead[i - skipped] ? 1 : 0;
            holes[holeCount & SLOT_MASK] = linePointer;
            pointers[next & SLOT_MASK] = linePointer;
            holeCount += gone;
            next += gone ^ 1;
        }
        boolean compacted = uniformBytes > 0 && fillHoles(page, next, holeCount, newUpper);
        MemorySegment.copy(pointers, 0, page.bytes(), Bytes.I32, Page.HEADER_BYTES, next);
        page.setMaxOffset(next);
        if (!compacted) {
            compactor.compact(page);
        }
    }

    /** Moves the survivors that lie below the new pd_upper into the holes above it. Their old copies stay intact. */
    private boolean fillHoles(Page page, int kept, int holeCount, int newUpper) {
        int[] pointers = linePointers;
        int moves = 0;
        for (int i = 0; i < holeCount; i++) {
            int start = LinePointer.offset(holes[i]);
            holes[moves & SLOT_MASK] = start;
            moves += (newUpper - 1 - start) >>> 31;
        }
        int strayCount = 0;
        for (int i = 0; i < kept; i++) {
            strays[strayCount & SLOT_MASK] = i;
            strayCount += (LinePointer.offset(pointers[i]) - newUpper) >>> 31;
        }
        if (strayCount != moves) {
            return false;
        }
        for (int i = 0; i < moves; i++) {
            int linePointer = pointers[strays[i]];
            page.moveItem(LinePointer.offset(linePointer), holes[i], uniformBytes);
            pointers[strays[i]] = LinePointer.withOffset(linePointer, holes[i]);
        }
        page.setUpper(newUpper);
        return true;
    }

    int uniformBytes() {
        return uniformBytes;
    }
}
