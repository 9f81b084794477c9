package io.coldvac.format;

import static io.coldvac.format.HeaderPair.PATTERN_WORDS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/** The form on the Vector API. The only class that names that API, and loaded only where it is present. */
final class VectorPageKernel implements PageKernel {
    private static final int VECTORS = 4;
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED.length() > LANES / VECTORS
            ? IntVector.SPECIES_256
            : IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Integer> HALF_ROW = IntVector.SPECIES_512;
    private static final VectorSpecies<Long> WORDS = LongVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Long> PATTERN = LongVector.SPECIES_256;

    private static final VectorSpecies<Integer> POINTERS = IntVector.SPECIES_PREFERRED.length() > PageItems.SLACK
            ? IntVector.SPECIES_512
            : IntVector.SPECIES_PREFERRED;

    /** Processors with narrower vectors have no instruction that packs chosen lanes together. */
    private static final int FEWEST_POINTERS = 8;

    /** For a processor whose vectors are too narrow. */
    private static final PageKernel NARROW = new ScalarPageKernel();

    private static final int ZERO_ROWS = 2;
    private static final int WIDTH = INTS.length();
    private static final int[] SEEDS = PageKernel.seeds();
    private static final int[] CHECKSUM_MASK = new int[LANES];

    private static final int[] LANE_NUMBERS = new int[PageItems.SLACK];
    private static final int[] LANE_BITS = new int[PageItems.SLACK];

    static {
        for (int lane = 0; lane < PageItems.SLACK; lane++) {
            LANE_NUMBERS[lane] = lane;
            LANE_BITS[lane] = 1 << lane;
        }
        CHECKSUM_MASK[CHECKSUM_LANE] = 0xFFFF;
    }

    @Override
    public int hash(Page page) {
        int hash = 0;
        for (int lane = 0; lane < LANES; lane += VECTORS * WIDTH) {
            hash ^= hashLanes(page.bytes(), lane, page.checksum());
        }
        return hash;
    }

    /**
     * Four vectors at a time hide the multiplication's latency. With helper methods, or any more code than this, the
     * compiler runs out of room for inlining and puts the vectors on the heap, which is five times slower.
     */
    private static int hashLanes(MemorySegment bytes, int lane, int storedChecksum) {
        IntVector prime = IntVector.broadcast(INTS, PRIME);
        // Mixing starts with an exclusive or, so this cancels the stored checksum.
        IntVector a = IntVector.fromArray(INTS, CHECKSUM_MASK, lane)
                .and(storedChecksum)
                .lanewise(XOR, IntVector.fromArray(INTS, SEEDS, lane));
        IntVector b = IntVector.fromArray(INTS, SEEDS, lane + WIDTH);
        IntVector c = IntVector.fromArray(INTS, SEEDS, lane + 2 * WIDTH);
        IntVector d = IntVector.fromArray(INTS, SEEDS, lane + 3 * WIDTH);
        // A branch inside this loop sends the compiler into a cycle of compiling and discarding.
        for (long at = 4L * lane; at < Page.BYTES; at += ROW_BYTES) {
            a = a.lanewise(XOR, IntVector.fromMemorySegment(INTS, bytes, at, LITTLE_ENDIAN));
            b = b.lanewise(XOR, IntVector.fromMemorySegment(INTS, bytes, at + 4L * WIDTH, LITTLE_ENDIAN));
            c = c.lanewise(XOR, IntVector.fromMemorySegment(INTS, bytes, at + 8L * WIDTH, LITTLE_ENDIAN));
            d = d.lanewise(XOR, IntVector.fromMemorySegment(INTS, bytes, at + 12L * WIDTH, LITTLE_ENDIAN));
            a = a.mul(prime).lanewise(XOR, a.lanewise(LSHR, 17));
            b = b.mul(prime).lanewise(XOR, b.lanewise(LSHR, 17));
            c = c.mul(prime).lanewise(XOR, c.lanewise(LSHR, 17));
            d = d.mul(prime).lanewise(XOR, d.lanewise(LSHR, 17));
        }
        for (int row = 0; row < ZERO_ROWS; row++) {
            a = a.mul(prime).lanewise(XOR, a.lanewise(LSHR, 17));
            b = b.mul(prime).lanewise(XOR, b.lanewise(LSHR, 17));
            c = c.mul(prime).lanewise(XOR, c.lanewise(LSHR, 17));
            d = d.mul(prime).lanewise(XOR, d.lanewise(LSHR, 17));
        }
        return a.lanewise(XOR, b).lanewise(XOR, c).lanewise(XOR, d).reduceLanes(XOR);
    }

    @Override
    public int hashAndCopy(Page page, long[] words) {
        return WORDS.vectorByteSize() == ROW_BYTES / 2
                ? hashAndCopyByHalfRows(page.bytes(), words, page.checksum())
                : PageKernel.super.hashAndCopy(page, words);
    }

    /** Narrower vectors would need more code than the compiler inlines. */
    private static int hashAndCopyByHalfRows(MemorySegment bytes, long[] words, int storedChecksum) {
        IntVector prime = IntVector.broadcast(HALF_ROW, PRIME);
        IntVector a = IntVector.fromArray(HALF_ROW, CHECKSUM_MASK, 0)
                .and(storedChecksum)
                .lanewise(XOR, IntVector.fromArray(HALF_ROW, SEEDS, 0));
        IntVector b = IntVector.fromArray(HALF_ROW, SEEDS, LANES / 2);
        for (int word = 0; word < Page.WORDS; word += 2 * WORDS.length()) {
            LongVector left = LongVector.fromMemorySegment(WORDS, bytes, 8L * word, LITTLE_ENDIAN);
            LongVector right = LongVector.fromMemorySegment(WORDS, bytes, 8L * word + ROW_BYTES / 2, LITTLE_ENDIAN);
            left.intoArray(words, word);
            right.intoArray(words, word + WORDS.length());
            a = a.lanewise(XOR, left.reinterpretAsInts());
            b = b.lanewise(XOR, right.reinterpretAsInts());
            a = a.mul(prime).lanewise(XOR, a.lanewise(LSHR, 17));
            b = b.mul(prime).lanewise(XOR, b.lanewise(LSHR, 17));
        }
        for (int row = 0; row < ZERO_ROWS; row++) {
            a = a.mul(prime).lanewise(XOR, a.lanewise(LSHR, 17));
            b = b.mul(prime).lanewise(XOR, b.lanewise(LSHR, 17));
        }
        return a.lanewise(XOR, b).reduceLanes(XOR);
    }

    @Override
    public int differingWords(Page page, long[] other, long[] words) {
        MemorySegment bytes = page.bytes();
        int sectors = 0;
        for (int sector = 0; sector < Page.SECTORS; sector++) {
            int first = sector * Page.SECTOR_WORDS;
            LongVector differences = LongVector.zero(WORDS);
            for (int word = 0; word < Page.SECTOR_WORDS; word += WORDS.length()) {
                differences = LongVector.fromMemorySegment(WORDS, bytes, 8L * (first + word), LITTLE_ENDIAN)
                        .lanewise(XOR, LongVector.fromArray(WORDS, other, first + word))
                        .or(differences);
            }
            if (differences.compare(NE, 0).anyTrue()) {
                long mask = 0;
                for (int word = 0; word < Page.SECTOR_WORDS; word += WORDS.length()) {
                    mask |= LongVector.fromMemorySegment(WORDS, bytes, 8L * (first + word), LITTLE_ENDIAN)
                                    .compare(NE, LongVector.fromArray(WORDS, other, first + word))
                                    .toLong()
                            << word;
                }
                words[sector] = mask;
                sectors |= 1 << sector;
            }
        }
        return sectors;
    }

    @Override
    public void search(HeaderPair headers, long[] words, int[] linePointers, int first, int end) {
        if (WORDS.length() < PATTERN.length()) {
            NARROW.search(headers, words, linePointers, first, end);
            return;
        }
        LongVector one = LongVector.fromArray(PATTERN, headers.patterns, 0);
        LongVector other = LongVector.fromArray(PATTERN, headers.patterns, PATTERN_WORDS);
        LongVector relevant = LongVector.fromArray(PATTERN, headers.patterns, 2 * PATTERN_WORDS);
        LongVector no = LongVector.zero(PATTERN);
        LongVector bit = LongVector.broadcast(PATTERN, 1);
        LongVector likeOne = no;
        LongVector likeOther = no;
        for (int i = first; i < end; i++) {
            int start = Math.min((linePointers[i] >>> 3) - 1 & Page.WORDS - 1, Page.WORDS - PATTERN_WORDS);
            LongVector header = LongVector.fromArray(PATTERN, words, start).and(relevant);
            likeOne = likeOne.lanewise(OR, bit, header.eq(one));
            likeOther = likeOther.lanewise(OR, bit, header.eq(other));
            bit = bit.add(bit);
        }
        likeOne.intoArray(headers.found, 0);
        likeOther.intoArray(headers.found, PATTERN_WORDS);
    }

    @Override
    public int drop(int[] linePointers, int first, int end, long[] marked, int floor, int[] places) {
        if (POINTERS.length() < FEWEST_POINTERS) {
            return NARROW.drop(linePointers, first, end, marked, floor, places);
        }
        IntVector laneBits = IntVector.fromArray(POINTERS, LANE_BITS, 0);
        int next = first;
        int listed = 0;
        for (int done = 0; done < end - first; done += POINTERS.length()) {
            int all = (int) Bits.lowest(Math.min(POINTERS.length(), end - first - done));
            int gone = (int) (marked[done >>> 6] >>> done) & all;
            IntVector pointers = IntVector.fromArray(POINTERS, linePointers, first + done);
            pointers.compress(laneBits.and(gone ^ all).compare(NE, 0)).intoArray(linePointers, next);
            next += Integer.bitCount(gone ^ all);
            IntVector starts = pointers.and(LinePointer.OFFSET_BITS);
            VectorMask<Integer> wanted = laneBits.and(gone).compare(NE, 0).and(starts.compare(GE, floor));
            starts.compress(wanted).intoArray(places, listed);
            listed += wanted.trueCount();
        }
        return listed;
    }

    @Override
    public int listBelow(int[] linePointers, int count, int floor, int[] indexes) {
        if (POINTERS.length() < FEWEST_POINTERS) {
            return NARROW.listBelow(linePointers, count, floor, indexes);
        }
        IntVector lanes = IntVector.fromArray(POINTERS, LANE_NUMBERS, 0);
        int listed = 0;
        for (int first = 0; first < count; first += POINTERS.length()) {
            IntVector numbers = lanes.add(first);
            VectorMask<Integer> wanted = IntVector.fromArray(POINTERS, linePointers, first)
                    .and(LinePointer.OFFSET_BITS)
                    .lt(floor)
                    .and(numbers.lt(count));
            numbers.compress(wanted).intoArray(indexes, listed);
            listed += wanted.trueCount();
        }
        return listed;
    }
}
