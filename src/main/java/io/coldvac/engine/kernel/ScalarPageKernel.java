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
    private static final int LANES_IN_REGISTERS = 8;
    private static final int PAGE_INTS = Page.BYTES / Integer.BYTES;

    /** Each thread's scratch: loops over arrays become vector instructions, and loops over native memory do not. */
    private final ThreadLocal<int[]> rows = ThreadLocal.withInitial(() -> new int[PAGE_INTS + 2 * LANES]);

    private final ThreadLocal<long[]> copies = ThreadLocal.withInitial(() -> new long[Page.WORDS]);

    private final boolean vectorizing;

    /** {@code vectorizing} says whether the JVM has a compiler that turns loops into vector instructions. */
    ScalarPageKernel(boolean vectorizing) {
        this.vectorizing = vectorizing;
    }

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
        int hash = 0;
        if (vectorizing) {
            mixRows(sums);
            for (int i = sums.length - LANES; i < sums.length; i++) {
                hash ^= mix(sums[i]);
            }
        } else {
            for (int lane = 0; lane < LANES; lane += LANES_IN_REGISTERS) {
                hash ^= mixLanes(sums, lane);
            }
        }
        return hash;
    }

    /** Takes some lanes through all rows. Without vector instructions, sums that stay in registers halve the time. */
    private static int mixLanes(int[] rows, int firstLane) {
        int a = 0;
        int b = 0;
        int c = 0;
        int d = 0;
        int e = 0;
        int f = 0;
        int g = 0;
        int h = 0;
        for (int i = firstLane; i < rows.length - (LANES_IN_REGISTERS - 1); i += LANES) {
            a = mix(a ^ rows[i]);
            b = mix(b ^ rows[i + 1]);
            c = mix(c ^ rows[i + 2]);
            d = mix(d ^ rows[i + 3]);
            e = mix(e ^ rows[i + 4]);
            f = mix(f ^ rows[i + 5]);
            g = mix(g ^ rows[i + 6]);
            h = mix(h ^ rows[i + 7]);
        }
        return a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;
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
            likeOne = likeOne << 1 | isZero((xids ^ oneXids) | (masks ^ oneMasks));
            likeOther = likeOther << 1 | isZero((xids ^ otherXids) | (masks ^ otherMasks));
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
                int start = LinePointer.offset(linePointers[from + Bits.trailingZeros(left)]);
                places[listed] = start;
                listed += (floor - 1 - start) >>> 31;
            }
            for (long left = ~marked[word] & all; left != 0; left &= left - 1) {
                linePointers[next++] = linePointers[from + Bits.trailingZeros(left)];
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

    /** 1 or 0, without a branch. */
    private static long isZero(long value) {
        return (~value & (value - 1)) >>> 63;
    }

    private static int mix(int value) {
        return value * PRIME ^ value >>> 17;
    }
}
