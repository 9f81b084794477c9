package io.coldvac.engine.index.support;

import io.coldvac.engine.edit.PageCompactor;
import io.coldvac.engine.edit.PageItems;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.PageKernel;

/**
 * The items of a page on which each is one index tuple with one TID: the hottest code of all but GIN and bloom. One
 * instance serves one thread. The loops have no branch that depends on an item, and each is a method of its own, so
 * that its values fit the processor's registers.
 */
final class PlainTuples {
    private static final int SIZE_AND_METHOD_FLAG = 0x3FFF;

    final PageCompactor compactor = new PageCompactor();

    private final PageItems items = new PageItems(TidBatch.MAX_TUPLES, compactor.watch);
    private final int[] holes = new int[TidBatch.MAX_TUPLES + PageKernel.SLACK];
    private final int[] strays = new int[TidBatch.MAX_TUPLES + PageKernel.SLACK];

    /** The size of every item, if they have just one and fill the item space; otherwise 0. */
    private int uniformBytes;

    /**
     * Puts the TIDs of the items from {@code firstOffset} on in {@code tids}. Returns false if an item is malformed,
     * or has the access method's flag where {@code flagAllowed} is false.
     */
    boolean collect(Page page, int firstOffset, boolean flagAllowed, long[] tids) {
        int last = page.maxOffset();
        items.load(page);
        int sizeMask = flagAllowed ? SIZE_AND_METHOD_FLAG & ~IndexTuple.METHOD_FLAG : SIZE_AND_METHOD_FLAG;
        int skipped = firstOffset - 1;
        if (!checkPlaces(last, page.upper(), page.special())) {
            return false;
        }
        int otherSizes = gatherHeaders(skipped, last, tids);
        int mismatches = uniformBytes > 0 ? otherSizes : compareSizes(skipped, last, tids);
        IndexTuple.toTids(tids, 0, last - skipped);
        return (mismatches & sizeMask) == 0;
    }

    /** Returns the bits in which some header's flags and size differ from {@link #uniformBytes}. */
    private int gatherHeaders(int skipped, int last, long[] headers) {
        int[] pointers = items.linePointers;
        long[] words = items.words();
        long inAny = 0;
        long inAll = -1;
        for (int i = skipped; i < last; i++) {
            long header = LinePointer.word(words, pointers[i], 0);
            headers[i - skipped] = header;
            inAny |= header;
            inAll &= header;
        }
        return last > skipped ? (IndexTuple.info(inAny) ^ uniformBytes) | (IndexTuple.info(inAll) ^ uniformBytes) : 0;
    }

    /** The bits in which some header's flags and size differ from its line pointer's length. */
    private int compareSizes(int skipped, int last, long[] headers) {
        int mismatches = 0;
        for (int i = skipped; i < last; i++) {
            mismatches |= IndexTuple.info(headers[i - skipped]) ^ LinePointer.length(items.linePointers[i]);
        }
        return mismatches;
    }

    /** The compiler turns this loop into vector instructions. */
    private boolean checkPlaces(int last, int upper, int special) {
        int[] pointers = items.linePointers;
        int bytes = LinePointer.length(pointers[0]);
        int outside = 0;
        int otherSizes = 0;
        int starts = 0;
        int squares = 0;
        for (int i = 0; i < last; i++) {
            int start = LinePointer.offset(pointers[i]);
            int length = LinePointer.length(pointers[i]);
            outside |= start - upper | special - start - length | length - IndexTuple.HEADER_BYTES | -(start & 7);
            otherSizes |= length ^ bytes;
            starts += start;
            squares += start * (start + bytes);
        }
        // An item that is off its place changes the sums. The general compactor, which checks all, takes such a page.
        boolean uniform = outside >= 0
                && otherSizes == 0
                && bytes == Bytes.align(bytes)
                && special - upper == last * bytes
                && starts == last * upper + bytes * (last * (last - 1) / 2)
                && squares == (int) ((product(special, bytes) - product(upper, bytes)) / (3L * Math.max(1, bytes)));
        uniformBytes = uniform ? bytes : 0;
        return outside >= 0;
    }

    /** From one place of a grid to the next, this grows by {@code 3 * bytes * start * (start + bytes)}. */
    private static long product(long start, int bytes) {
        return (start - bytes) * start * (start + bytes);
    }

    /** Follows a {@link #collect} that succeeded. {@code dead} is in the order of its TIDs, and has {@code gone} bits. */
    void delete(Page page, int firstOffset, long[] dead, int gone) {
        int kept = page.maxOffset() - gone;
        int newUpper = page.upper() + gone * uniformBytes;
        int moves = items.drop(firstOffset - 1, page.maxOffset(), dead, newUpper, holes);
        boolean uniform = uniformBytes > 0 && moves == items.listBelow(kept, newUpper, strays);
        if (uniform) {
            items.fillHoles(page, strays, holes, moves, uniformBytes, newUpper);
        }
        items.storeLinePointers(page, kept);
        if (!uniform) {
            compactor.compact(page);
        }
    }

    int uniformBytes() {
        return uniformBytes;
    }
}
