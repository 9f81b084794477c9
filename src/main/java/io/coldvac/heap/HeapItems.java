package io.coldvac.heap;

import io.coldvac.format.Bytes;
import io.coldvac.format.CorruptPageException;
import io.coldvac.format.HeapTuple;
import io.coldvac.format.LinePointer;
import io.coldvac.format.Page;
import io.coldvac.format.PageItems;
import java.util.BitSet;

/**
 * The items of one heap page, checked, with the loops that every tuple goes through. Those have no branch that depends
 * on a tuple. One instance serves one thread.
 */
final class HeapItems {
    private static final int STATE_BITS = LinePointer.of(0, 3, 0);
    private static final int NORMAL_BITS = LinePointer.of(0, LinePointer.NORMAL, 0);

    private final PageItems copy = new PageItems(HeapTuple.MAX_PER_PAGE);
    private final int[] holes = new int[HeapTuple.MAX_PER_PAGE];
    private final int[] strays = new int[HeapTuple.MAX_PER_PAGE + 1];
    private int last;

    /** The room of each tuple if all have one size and lie in order with no gap, as inserts leave them; otherwise 0. */
    private int stride;

    /** Returns the number of items. */
    int load(Page page) {
        last = page.maxOffset();
        if (page.special() != Page.BYTES || last > HeapTuple.MAX_PER_PAGE) {
            throw new CorruptPageException("it is not a heap page");
        }
        copy.load(page);
        stride = findStride(page.upper());
        if (stride == 0 && !fillTheirSpace(page.upper())) {
            checkEach(page.upper());
        }
        return last;
    }

    private int findStride(int upper) {
        int[] pointers = copy.linePointers;
        int length = LinePointer.length(pointers[0]);
        int room = Bytes.align(length);
        if (last == 0
                || length < HeapTuple.HEADER_BYTES
                || upper != Page.BYTES - last * room
                || pointers[0] != LinePointer.of(Page.BYTES - room, LinePointer.NORMAL, length)) {
            return 0;
        }
        int off = 0;
        for (int i = 1; i < last; i++) {
            off |= pointers[i - 1] - pointers[i] - room;
        }
        return off == 0 ? room : 0;
    }

    /**
     * Whether all items are well formed and the tuples tile the item space. The compiler turns this loop into vector
     * instructions.
     */
    private boolean fillTheirSpace(int upper) {
        int[] pointers = copy.linePointers;
        int bad = 0;
        int covered = 0;
        for (int i = 0; i < last; i++) {
            int start = LinePointer.offset(pointers[i]);
            int length = LinePointer.length(pointers[i]);
            int normal = (abnormality(pointers[i]) - 1) >> 31;
            int outside = start - upper | Page.BYTES - start - length | length - HeapTuple.HEADER_BYTES | -(start & 7);
            bad |= (normal & outside) | (~normal & -length);
            covered += footprint(start, length);
        }
        return bad >= 0 && covered == footprint(upper, Page.BYTES - upper);
    }

    /** The square of an item's end less that of its start: items that tile a range add up to the range's own. */
    private static int footprint(int start, int length) {
        int room = Bytes.align(length);
        return room * (start + start + room);
    }

    /** Overlaps matter: a live row whose line pointer was bent onto a dead tuple would be pruned away for good. */
    private void checkEach(int upper) {
        BitSet taken = new BitSet(Page.BYTES);
        for (int offset = 1; offset <= last; offset++) {
            int linePointer = linePointer(offset);
            if (LinePointer.state(linePointer) == LinePointer.NORMAL) {
                int start = Page.checkItem(offset, linePointer, HeapTuple.HEADER_BYTES, upper, Page.BYTES);
                int end = start + LinePointer.length(linePointer);
                if (taken.previousSetBit(end - 1) >= start) {
                    throw new CorruptPageException("item " + offset + " overlaps another");
                }
                taken.set(start, end);
            } else if (LinePointer.length(linePointer) != 0) {
                throw new CorruptPageException("item " + offset + " has no tuple, but a length");
            }
        }
    }

    int linePointer(int offset) {
        return copy.linePointers[offset - 1];
    }

    long xids(int offset) {
        return HeapTuple.xids(copy.words(), linePointer(offset));
    }

    long masks(int offset) {
        return HeapTuple.masks(copy.words(), linePointer(offset));
    }

    /** Marks those of the 64 items from index {@code first} on that are not tuples with this header. */
    long othersThan(long xids, long masks, int first) {
        int[] pointers = copy.linePointers;
        long[] words = copy.words();
        int end = Math.min(last, first + Long.SIZE);
        long others = 0;
        if (stride > 0) {
            for (int i = end - first, at = Page.BYTES - end * stride; i > 0; i--, at += stride) {
                others = others << 1 | isSet(difference(words, at, xids, masks));
            }
        } else {
            for (int i = end - 1; i >= first; i--) {
                others = others << 1 | isSet(difference(words, pointers[i], xids, masks) | abnormality(pointers[i]));
            }
        }
        return others;
    }

    /** The same for just the {@code candidates} among them. */
    long othersThan(long xids, long masks, int first, long candidates) {
        int[] pointers = copy.linePointers;
        long[] words = copy.words();
        long others = 0;
        for (long left = candidates; left != 0; left &= left - 1) {
            int bit = Long.numberOfTrailingZeros(left);
            int linePointer = pointers[first + bit];
            if ((difference(words, linePointer, xids, masks) | abnormality(linePointer)) != 0) {
                others |= 1L << bit;
            }
        }
        return others;
    }

    private static long difference(long[] words, int linePointer, long xids, long masks) {
        return (HeapTuple.xids(words, linePointer) ^ xids) | (HeapTuple.masks(words, linePointer) ^ masks);
    }

    private static int abnormality(int linePointer) {
        return (linePointer & STATE_BITS) ^ NORMAL_BITS;
    }

    private static long isSet(long value) {
        return (value | -value) >>> 63;
    }

    /** Gives the listed items a line pointer without a tuple. */
    void clear(int[] offsets, int count, int linePointer) {
        for (int i = 0; i < count; i++) {
            copy.linePointers[offsets[i] - 1] = linePointer;
        }
    }

    void setLinePointer(int offset, int linePointer) {
        copy.linePointers[offset - 1] = linePointer;
    }

    /**
     * Compacts a page from which just the listed tuples, in ascending order, were cleared. Returns false, having done
     * nothing, unless its tuples lay in order: then the last survivors go into the first holes.
     */
    boolean compactInOrder(Page page, int[] cleared, int count) {
        if (stride == 0) {
            return false;
        }
        int kept = last - count;
        int moves = 0;
        for (; moves < count && cleared[moves] <= kept; moves++) {
            holes[moves] = Page.BYTES - cleared[moves] * stride;
        }
        int[] pointers = copy.linePointers;
        for (int i = kept, found = 0; found < moves; i++) {
            strays[found] = i;
            found += -LinePointer.length(pointers[i]) >>> 31;
        }
        copy.fillHoles(page, strays, holes, moves, stride, Page.BYTES - kept * stride);
        return true;
    }

    /** Writes the line pointers back without the unused ones at the end, and returns how many those were. */
    int storeLinePointers(Page page) {
        int count = last;
        while (count > 0 && LinePointer.state(linePointer(count)) == LinePointer.UNUSED) {
            count--;
        }
        copy.storeLinePointers(page, count);
        return last - count;
    }
}
