package io.coldvac.engine.kernel;

import static io.coldvac.engine.kernel.HeaderPair.PATTERN_WORDS;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/** The form on the Vector API. The classes that name that API load only where it is present. */
final class VectorPageKernel implements PageKernel {
    private static final VectorSpecies<Long> WORDS = LongVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Long> TWO_WORDS = LongVector.SPECIES_128;
    private static final VectorSpecies<Long> FOUR_WORDS = LongVector.SPECIES_256;
    private static final VectorSpecies<Long> PATTERN = LongVector.SPECIES_256;

    private static final VectorSpecies<Integer> POINTERS =
            IntVector.SPECIES_PREFERRED.length() > SLACK ? IntVector.SPECIES_512 : IntVector.SPECIES_PREFERRED;

    /** Processors with narrower vectors have no instruction that packs chosen lanes together. */
    private static final int FEWEST_POINTERS = 8;

    /** For a processor whose vectors are too narrow, and for items that do not suit them. */
    private static final PageKernel NARROW = new ScalarPageKernel(true);

    private static final int[] LANE_NUMBERS = new int[SLACK];
    private static final int[] LANE_BITS = new int[SLACK];

    static {
        for (int lane = 0; lane < SLACK; lane++) {
            LANE_NUMBERS[lane] = lane;
            LANE_BITS[lane] = 1 << lane;
        }
    }

    @Override
    public int hash(Page page) {
        return VectorHash.of(page);
    }

    @Override
    public int hashAndCopy(Page page, long[] words) {
        return VectorHash.BY_HALF_ROWS
                ? VectorHash.copying(page.bytes(), words, page.checksum())
                : PageKernel.super.hashAndCopy(page, words);
    }

    @Override
    public int hashAndCompare(Page page, long[] other, long[] words) {
        return VectorHash.BY_HALF_ROWS
                ? VectorHash.comparing(page.bytes(), other, words, page.checksum())
                : PageKernel.super.hashAndCompare(page, other, words);
    }

    @Override
    public void moveItems(long[] words, int[] moves, int count, int itemWords) {
        if (itemWords < TWO_WORDS.length()
                || itemWords > 2 * FOUR_WORDS.length()
                || WORDS.length() < FOUR_WORDS.length()) {
            NARROW.moveItems(words, moves, count, itemWords);
        } else if (itemWords < FOUR_WORDS.length()) {
            for (int done = 0; done < itemWords; done += TWO_WORDS.length()) {
                moveTwoWords(words, moves, count, Math.min(done, itemWords - TWO_WORDS.length()));
            }
        } else {
            for (int done = 0; done < itemWords; done += FOUR_WORDS.length()) {
                moveFourWords(words, moves, count, Math.min(done, itemWords - FOUR_WORDS.length()));
            }
        }
    }

    /** Each width has its own loop, since the compiler makes vector instructions only of a constant one. */
    private static void moveTwoWords(long[] words, int[] moves, int count, int first) {
        for (int i = 0; i < count; i++) {
            LongVector.fromArray(TWO_WORDS, words, (ItemMoves.from(moves[i]) >> 3) + first)
                    .intoArray(words, (ItemMoves.to(moves[i]) >> 3) + first);
        }
    }

    private static void moveFourWords(long[] words, int[] moves, int count, int first) {
        for (int i = 0; i < count; i++) {
            LongVector.fromArray(FOUR_WORDS, words, (ItemMoves.from(moves[i]) >> 3) + first)
                    .intoArray(words, (ItemMoves.to(moves[i]) >> 3) + first);
        }
    }

    @Override
    public void differingWords(Page page, long[] other, long[] words) {
        MemorySegment bytes = page.bytes();
        for (int sector = 0; sector < Page.SECTORS; sector++) {
            int first = sector * Page.SECTOR_WORDS;
            LongVector differences = LongVector.zero(WORDS);
            for (int word = 0; word < Page.SECTOR_WORDS; word += WORDS.length()) {
                differences = LongVector.fromMemorySegment(WORDS, bytes, 8L * (first + word), LITTLE_ENDIAN)
                        .lanewise(XOR, LongVector.fromArray(WORDS, other, first + word))
                        .or(differences);
            }
            long mask = 0;
            if (differences.compare(NE, 0).anyTrue()) {
                for (int word = 0; word < Page.SECTOR_WORDS; word += WORDS.length()) {
                    mask |= LongVector.fromMemorySegment(WORDS, bytes, 8L * (first + word), LITTLE_ENDIAN)
                                    .compare(NE, LongVector.fromArray(WORDS, other, first + word))
                                    .toLong()
                            << word;
                }
            }
            words[sector] = mask;
        }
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
