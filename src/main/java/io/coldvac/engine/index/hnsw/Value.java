package io.coldvac.engine.index.hnsw;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.kernel.DistanceKernel;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * An element's value, in the form in which distances are quickest to work out.
 *
 * @param floats a dense vector, padded with zeros for the kernel, or what is not zero in a sparse one
 * @param ints the bits of a bit string, or the ascending positions of a sparse vector's floats
 */
@SuppressWarnings("ArrayRecordComponent") // Values are never compared or changed.
record Value(float[] floats, int[] ints) {
    private static final float[] NO_FLOATS = {};
    private static final int[] NO_INTS = {};
    private static final int DIMENSIONS = 4;
    private static final int DATA = 8;
    private static final int SPARSE_COUNT = 8;
    private static final int SPARSE_DATA = 16;
    private static final int FLOATS_PER_LINE = 16;
    private static final int TOUCHED_FLOATS = 4 * FLOATS_PER_LINE;

    /** Of the objects and arrays that make up a value. */
    private static final int HEADER_BYTES = 64;

    /** Reads one of pgvector's types from a varlena of so many bytes. */
    @FunctionalInterface
    interface Type {
        Value read(Page page, int at, int bytes, int dimensions);
    }

    static Value vector(Page page, int at, int bytes, int dimensions) {
        checkSize(page.u16(at + DIMENSIONS) == dimensions && bytes == DATA + Float.BYTES * dimensions);
        return new Value(readFloats(page, at + DATA, padded(dimensions), dimensions), NO_INTS);
    }

    static Value halfvec(Page page, int at, int bytes, int dimensions) {
        checkSize(page.u16(at + DIMENSIONS) == dimensions && bytes == DATA + Short.BYTES * dimensions);
        float[] floats = padded(dimensions);
        for (int i = 0; i < dimensions; i++) {
            floats[i] = Float.float16ToFloat((short) page.u16(at + DATA + Short.BYTES * i));
        }
        return new Value(floats, NO_INTS);
    }

    static Value bit(Page page, int at, int bytes, int dimensions) {
        checkSize(bytes == DATA + Math.ceilDiv(dimensions, Byte.SIZE) && page.i32(at + DIMENSIONS) == dimensions);
        int[] bits = new int[Math.ceilDiv(dimensions, Integer.SIZE)];
        MemorySegment.copy(page.bytes(), at + DATA, MemorySegment.ofArray(bits), 0, bytes - DATA);
        return new Value(NO_FLOATS, bits);
    }

    static Value sparsevec(Page page, int at, int bytes, int dimensions) {
        int count = page.i32(at + SPARSE_COUNT);
        checkSize(page.i32(at + DIMENSIONS) == dimensions && count >= 0 && bytes == SPARSE_DATA + 8L * count);
        int[] positions = new int[count];
        Arrays.setAll(positions, i -> page.i32(at + SPARSE_DATA + Integer.BYTES * i));
        return new Value(
                readFloats(page, at + SPARSE_DATA + Integer.BYTES * count, new float[count], count), positions);
    }

    private static void checkSize(boolean fits) {
        Pages.require(fits, "a value does not have the index's dimensions");
    }

    private static float[] padded(int dimensions) {
        return new float[Math.ceilDiv(dimensions, DistanceKernel.LANES) * DistanceKernel.LANES];
    }

    private static float[] readFloats(Page page, int at, float[] floats, int count) {
        MemorySegment.copy(page.bytes(), ValueLayout.JAVA_FLOAT_UNALIGNED, at, floats, 0, count);
        return floats;
    }

    /** Reads from the first cache lines. The processor fetches any later ones by itself. */
    float touch() {
        float sum = 0;
        for (int i = 0, end = Math.min(floats.length, TOUCHED_FLOATS); i < end; i += FLOATS_PER_LINE) {
            sum += floats[i];
        }
        return sum + ints.length;
    }

    int bytes() {
        return HEADER_BYTES + Float.BYTES * floats.length + Integer.BYTES * ints.length;
    }
}
