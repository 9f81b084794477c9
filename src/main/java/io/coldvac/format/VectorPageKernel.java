package io.coldvac.format;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The form on the Vector API. The only class that names that API, and loaded only where it is present. */
final class VectorPageKernel implements PageKernel {
    private static final VectorSpecies<Integer> SPECIES =
            IntVector.SPECIES_PREFERRED.vectorBitSize() >= 256 ? IntVector.SPECIES_256 : IntVector.SPECIES_128;
    private static final VectorSpecies<Long> WORDS = LongVector.SPECIES_PREFERRED;
    private static final int WIDTH = SPECIES.length();
    private static final int[] SEEDS = PageKernel.seeds();
    private static final int[] FIRST_ROW_MASK = new int[LANES];

    static {
        Arrays.fill(FIRST_ROW_MASK, -1);
        FIRST_ROW_MASK[CHECKSUM_LANE] = 0xFFFF0000;
    }

    /** Four vectors at a time hide the latency of the multiplication. */
    @Override
    public int hash(Page page) {
        MemorySegment bytes = page.bytes();
        int hash = 0;
        for (int lane = 0; lane < LANES; lane += 4 * WIDTH) {
            IntVector a = first(bytes, lane);
            IntVector b = first(bytes, lane + WIDTH);
            IntVector c = first(bytes, lane + 2 * WIDTH);
            IntVector d = first(bytes, lane + 3 * WIDTH);
            for (long at = ROW_BYTES + 4L * lane; at < Page.BYTES; at += ROW_BYTES) {
                a = mix(a).lanewise(VectorOperators.XOR, load(bytes, at));
                b = mix(b).lanewise(VectorOperators.XOR, load(bytes, at + 4L * WIDTH));
                c = mix(c).lanewise(VectorOperators.XOR, load(bytes, at + 8L * WIDTH));
                d = mix(d).lanewise(VectorOperators.XOR, load(bytes, at + 12L * WIDTH));
            }
            for (int round = 0; round < 3; round++) {
                a = mix(a);
                b = mix(b);
                c = mix(c);
                d = mix(d);
            }
            hash ^= a.lanewise(VectorOperators.XOR, b)
                    .lanewise(VectorOperators.XOR, c.lanewise(VectorOperators.XOR, d))
                    .reduceLanes(VectorOperators.XOR);
        }
        return hash;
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

    private static IntVector first(MemorySegment bytes, int lane) {
        return load(bytes, 4L * lane)
                .and(IntVector.fromArray(SPECIES, FIRST_ROW_MASK, lane))
                .lanewise(VectorOperators.XOR, IntVector.fromArray(SPECIES, SEEDS, lane));
    }

    private static IntVector load(MemorySegment bytes, long at) {
        return IntVector.fromMemorySegment(SPECIES, bytes, at, ByteOrder.LITTLE_ENDIAN);
    }

    private static IntVector mix(IntVector value) {
        return value.mul(PRIME).lanewise(VectorOperators.XOR, value.lanewise(VectorOperators.LSHR, 17));
    }
}
