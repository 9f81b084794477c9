package io.coldvac.engine.kernel;

import static io.coldvac.engine.kernel.HeaderPair.MASKS;
import static io.coldvac.engine.kernel.HeaderPair.PATTERN_WORDS;
import static io.coldvac.engine.kernel.HeaderPair.XIDS;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The plain form, which takes a fraction of the time to compile and needs no incubator module. */
final class ScalarPageKernel implements PageKernel {
    private static final int[] SEEDS = PageKernel.seeds();
    private static final int MOST_WORDS_BY_PAIRS = 6;
    private static final int PAGE_INTS = Page.BYTES / Integer.BYTES;

    /** Each thread's scratch: loops over arrays become vector instructions, and loops over native memory do not. */
    private final ThreadLocal<int[]> rows = ThreadLocal.withInitial(() -> new int[PAGE_INTS + 2 * LANES]);

    private final ThreadLocal<long[]> copies = ThreadLocal.withInitial(() -> new long[Page.WORDS]);

    @Override
    public int hash(Page page) {
        int[] sums = rows.get();
        MemorySegment.copy(page.bytes(), Bytes.I32, 0, sums, 0, PAGE_INTS);
        // The hash ends with two rows of zeros.
        Arrays.fill(sums, PAGE_INTS, sums.length, 0);
        // Mixing starts with an exclusive or, so this cancels the stored checksum.
        sums[CHECKSUM_LANE] ^= page.checksum();
        for (int lane = 0; lane < LANES; lane++) {
            sums[lane] ^= SEEDS[lane];
        }
        mixRows(sums);
        int hash = 0;
        for (int i = sums.length - LANES; i < sums.length; i++) {
            hash ^= mix(sums[i]);
        }
        return hash;
    }

    /** Mixes each row into the next. As one long loop, and alone, this becomes vector instructions. */
    private static void mixRows(int[] sums) {
        for (int i = 0; i < PAGE_INTS + LANES; i++) {
            sums[i + LANES] ^= mix(sums[i]);
        }
    }

    @Override
    public void differingWords(Page page, long[] other, long[] words) {
        long[] own = copies.get();
        page.getWords(0, own, 0, Page.WORDS);
        for (int sector = 0; sector < Page.SECTORS; sector++) {
            int first = sector * Page.SECTOR_WORDS;
            int end = first + Page.SECTOR_WORDS;
            boolean same = Arrays.equals(own, first, end, other, first, end);
            words[sector] = same ? 0 : differingInSector(own, other, first);
        }
    }

    private static long differingInSector(long[] one, long[] other, int first) {
        long mask = 0;
        for (int word = first; word < first + Page.SECTOR_WORDS; word++) {
            long difference = one[word] ^ other[word];
            mask = mask >>> 1 | ((difference | -difference) & Long.MIN_VALUE);
        }
        return mask;
    }

    @Override
    public void moveItems(long[] words, int[] moves, int count, int itemWords) {
        int mask = words.length - 1;
        if (itemWords > MOST_WORDS_BY_PAIRS) {
            for (int i = 0; i < count; i++) {
                ItemMoves.apply(moves[i], words);
            }
            return;
        }
        // Two words of every item at a time: a call or an inner loop for each would cost more than the copy.
        for (int done = 0; done < itemWords; done += 2) {
            int first = Math.max(0, Math.min(done, itemWords - 2));
            int second = Math.min(first + 1, itemWords - 1);
            for (int i = 0; i < count; i++) {
                int from = moves[i];
                int to = from >>> 10;
                long value = words[from + second & mask];
                words[to + first & mask] = words[from + first & mask];
                words[to + second & mask] = value;
            }
        }
    }

    @Override
    public void search(HeaderPair headers, long[] words, int[] linePointers, int first, int end) {
        long oneXids = headers.patterns[XIDS];
        long oneMasks = headers.patterns[MASKS];
        long otherXids = headers.patterns[PATTERN_WORDS + XIDS];
        long otherMasks = headers.patterns[PATTERN_WORDS + MASKS];
        long likeOne = 0;
        long likeOther = 0;
        for (int done = 0; done < end - first; done++) {
            int linePointer = linePointers[end - 1 - done];
            long xids = HeapTuple.xids(words, linePointer);
            long masks = HeapTuple.masks(words, linePointer);
            likeOne = likeOne << 1 | Long.numberOfLeadingZeros((xids ^ oneXids) | (masks ^ oneMasks)) >>> 6;
            likeOther = likeOther << 1 | Long.numberOfLeadingZeros((xids ^ otherXids) | (masks ^ otherMasks)) >>> 6;
        }
        Arrays.fill(headers.found, 0, PATTERN_WORDS, likeOne);
        Arrays.fill(headers.found, PATTERN_WORDS, 2 * PATTERN_WORDS, likeOther);
    }

    @Override
    public int drop(int[] linePointers, int first, int end, long[] marked, int floor, int[] places) {
        int next = first;
        int listed = 0;
        for (int from = first, word = 0; from < end; from += Long.SIZE, word++) {
            long all = Bits.lowest(end - from);
            for (long left = marked[word] & all; left != 0; left &= left - 1) {
                int start = LinePointer.offset(linePointers[from + Long.numberOfTrailingZeros(left)]);
                places[listed] = start;
                listed += (floor - 1 - start) >>> 31;
            }
            for (long left = ~marked[word] & all; left != 0; left &= left - 1) {
                linePointers[next++] = linePointers[from + Long.numberOfTrailingZeros(left)];
            }
        }
        return listed;
    }

    @Override
    public int listBelow(int[] linePointers, int count, int floor, int[] indexes) {
        int listed = 0;
        for (int i = 0; i < count; i++) {
            indexes[listed] = i;
            listed += (LinePointer.offset(linePointers[i]) - floor) >>> 31;
        }
        return listed;
    }

    private static int mix(int value) {
        return value * PRIME ^ value >>> 17;
    }
}
