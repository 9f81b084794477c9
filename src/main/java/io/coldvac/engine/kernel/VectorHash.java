package io.coldvac.engine.kernel;

import static io.coldvac.engine.kernel.PageKernel.CHECKSUM_LANE;
import static io.coldvac.engine.kernel.PageKernel.LANES;
import static io.coldvac.engine.kernel.PageKernel.PRIME;
import static io.coldvac.engine.kernel.PageKernel.ROW_BYTES;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.coldvac.engine.format.Page;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;

/** The page hash of {@link VectorPageKernel}, alone and in one pass with other work on the page. */
final class VectorHash {
    /** Whether two vectors hold a row. With narrower ones, a shared pass needs more code than the compiler inlines. */
    static final boolean BY_HALF_ROWS = LongVector.SPECIES_PREFERRED.vectorByteSize() == ROW_BYTES / 2;

    private static final int VECTORS = 4;
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED.length() > LANES / VECTORS
            ? IntVector.SPECIES_256
            : IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Integer> HALF_ROW = IntVector.SPECIES_512;
    private static final VectorSpecies<Long> WORDS = LongVector.SPECIES_512;
    private static final int ZERO_ROWS = 2;
    private static final int WIDTH = INTS.length();
    private static final int[] SEEDS = PageKernel.seeds();
    private static final int[] CHECKSUM_MASK = new int[LANES];

    static {
        CHECKSUM_MASK[CHECKSUM_LANE] = 0xFFFF;
    }

    private VectorHash() {}

    static int of(Page page) {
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

    /** Needs {@link #BY_HALF_ROWS}. */
    static int copying(MemorySegment bytes, long[] words, int storedChecksum) {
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

    /** Needs {@link #BY_HALF_ROWS}. The comparison fits into the time in which the hash waits for its multiplications. */
    static int comparing(MemorySegment bytes, long[] other, long[] words, int storedChecksum) {
        IntVector prime = IntVector.broadcast(HALF_ROW, PRIME);
        IntVector a = IntVector.fromArray(HALF_ROW, CHECKSUM_MASK, 0)
                .and(storedChecksum)
                .lanewise(XOR, IntVector.fromArray(HALF_ROW, SEEDS, 0));
        IntVector b = IntVector.fromArray(HALF_ROW, SEEDS, LANES / 2);
        long differing = 0;
        for (int word = 0; word < Page.WORDS; word += 2 * WORDS.length()) {
            LongVector left = LongVector.fromMemorySegment(WORDS, bytes, 8L * word, LITTLE_ENDIAN);
            LongVector right = LongVector.fromMemorySegment(WORDS, bytes, 8L * word + ROW_BYTES / 2, LITTLE_ENDIAN);
            long low =
                    left.compare(NE, LongVector.fromArray(WORDS, other, word)).toLong();
            long high = right.compare(NE, LongVector.fromArray(WORDS, other, word + WORDS.length()))
                    .toLong();
            differing = differing >>> 16 | low << 48 | high << 56;
            // The sector's last row leaves its whole answer.
            words[word >>> 6] = differing;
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
}
