package io.coldvac.engine.heap;

import io.coldvac.engine.edit.PageItems;
import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.HeaderPair;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The items of one heap page, checked, with the loops that every tuple goes through. Those have no branch that depends
 * on a tuple. One instance serves one thread.
 */
final class HeapItems {
    private static final int STATE_BITS = LinePointer.of(0, 3, 0);
    private static final int NORMAL_BITS = LinePointer.of(0, LinePointer.NORMAL, 0);

    private final PageItems copy;
    private final int[] holes = new int[HeapTuple.MAX_PER_PAGE];
    private final int[] strays = new int[HeapTuple.MAX_PER_PAGE];

    /** The line pointers of a page of tuples in order, for the last size that seemed to have one. */
    private final int[] inOrder = new int[HeapTuple.MAX_PER_PAGE];

    private int last;

    /** The room of each tuple if all have one size and lie in order with no gap, as inserts leave them; otherwise 0. */
    private int stride;

    HeapItems(PageWatch watch) {
        copy = new PageItems(HeapTuple.MAX_PER_PAGE, watch);
    }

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
        if (inOrder[0] != pointers[0]) {
            for (int i = 0; i < inOrder.length; i++) {
                inOrder[i] = pointers[0] - i * room;
            }
        }
        return Arrays.equals(pointers, 0, last, inOrder, 0, last) ? room : 0;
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
            int normal = (((pointers[i] & STATE_BITS) ^ NORMAL_BITS) - 1) >> 31;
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

    int count() {
        return last;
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

    /** Searches the 64 items from index {@code first} on, and returns which of them are tuples. */
    long search(HeaderPair headers, int first) {
        int end = Math.min(last, first + Long.SIZE);
        headers.search(copy.words(), copy.linePointers, first, end);
        if (stride > 0) {
            return from(first);
        }
        int[] pointers = copy.linePointers;
        long tuples = 0;
        for (int done = 0; done < end - first; done++) {
            int i = end - 1 - done;
            // Only a tuple has a length.
            tuples = tuples << 1 | -LinePointer.length(pointers[i]) >>> 31;
        }
        return tuples;
    }

    /** A bit for each of the 64 items from index {@code first} on that the page has. */
    long from(int first) {
        return Bits.lowest(last - first);
    }

    /** Gives the items that are marked, by index, a line pointer without a tuple. */
    void clear(long[] marked, int linePointer) {
        int[] pointers = copy.linePointers;
        for (int first = 0; first < last; first += Long.SIZE) {
            for (long left = marked[first / Long.SIZE]; left != 0; left &= left - 1) {
                pointers[first + Bits.trailingZeros(left)] = linePointer;
            }
        }
    }

    void setLinePointer(int offset, int linePointer) {
        copy.linePointers[offset - 1] = linePointer;
    }

    /**
     * Compacts a page from which just the {@code count} marked tuples were cleared. Returns false, having done nothing,
     * unless its tuples lay in order: then the last survivors go into the first holes.
     */
    boolean compactInOrder(Page page, long[] cleared, int count) {
        if (stride == 0) {
            return false;
        }
        int kept = last - count;
        int holeCount = 0;
        int strayCount = 0;
        for (int first = 0; first < last; first += Long.SIZE) {
            long staying = kept <= first ? 0 : Bits.lowest(kept - first);
            long gone = cleared[first / Long.SIZE];
            for (long left = gone & staying; left != 0; left &= left - 1) {
                holes[holeCount++] = Page.BYTES - (first + Bits.trailingZeros(left) + 1) * stride;
            }
            for (long left = from(first) & ~(gone | staying); left != 0; left &= left - 1) {
                strays[strayCount++] = first + Bits.trailingZeros(left);
            }
        }
        copy.fillHoles(page, strays, holes, holeCount, stride, Page.BYTES - kept * stride);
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
