package io.coldvac.format;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The form on the Vector API. The only class that names that API, and loaded only where it is present. */
final class VectorPageKernel implements PageKernel {
    private static final VectorSpecies<Integer> INTS =
            IntVector.SPECIES_PREFERRED.length() > LANES / 2 ? IntVector.SPECIES_512 : IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Long> WORDS = LongVector.SPECIES_PREFERRED;
    private static final int WIDTH = INTS.length();
    private static final int[] SEEDS = PageKernel.seeds();
    private static final int[] CHECKSUM_MASK = new int[LANES];

    static {
        CHECKSUM_MASK[CHECKSUM_LANE] = 0xFFFF;
    }

    @Override
    public int hash(Page page) {
        int hash = 0;
        for (int lane = 0; lane < LANES; lane += 2 * WIDTH) {
            hash ^= hashLanes(page.bytes(), lane, page.checksum());
        }
        return hash;
    }

    /**
     * Two vectors at a time hide most of the multiplication's latency. With more, or with helper methods, the compiler
     * runs out of room for inlining and puts the vectors on the heap, which is five times slower.
     */
    private static int hashLanes(MemorySegment bytes, int lane, int storedChecksum) {
        // Mixing starts with an exclusive or, so this cancels the stored checksum.
        IntVector a = IntVector.fromArray(INTS, CHECKSUM_MASK, lane)
                .and(storedChecksum)
                .lanewise(XOR, IntVector.fromArray(INTS, SEEDS, lane));
        IntVector b = IntVector.fromArray(INTS, SEEDS, lane + WIDTH);
        for (int at = 4 * lane; at < Page.BYTES; at += ROW_BYTES) {
            a = a.lanewise(XOR, IntVector.fromMemorySegment(INTS, bytes, at, ByteOrder.LITTLE_ENDIAN));
            b = b.lanewise(XOR, IntVector.fromMemorySegment(INTS, bytes, at + 4L * WIDTH, ByteOrder.LITTLE_ENDIAN));
            a = a.mul(PRIME).lanewise(XOR, a.lanewise(LSHR, 17));
            b = b.mul(PRIME).lanewise(XOR, b.lanewise(LSHR, 17));
        }
        for (int round = 0; round < 2; round++) {
            a = a.mul(PRIME).lanewise(XOR, a.lanewise(LSHR, 17));
            b = b.mul(PRIME).lanewise(XOR, b.lanewise(LSHR, 17));
        }
        return a.lanewise(XOR, b).reduceLanes(XOR);
    }

    @Override
    public long differingWords(Page a, Page b, int at) {
        long mask = 0;
        for (int word = 0; word < Long.SIZE; word += WORDS.length()) {
            LongVector left = LongVector.fromMemorySegment(WORDS, a.bytes(), at + 8L * word, ByteOrder.LITTLE_ENDIAN);
            LongVector right = LongVector.fromMemorySegment(WORDS, b.bytes(), at + 8L * word, ByteOrder.LITTLE_ENDIAN);
            mask |= left.compare(VectorOperators.NE, right).toLong() << word;
        }
        return mask;
    }
}
