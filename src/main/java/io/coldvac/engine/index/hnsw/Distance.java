package io.coldvac.engine.index.hnsw;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.DistanceKernel;
import java.util.Map;
import java.util.Optional;

/**
 * The first support function of an HNSW operator class. Cosine distance needs none of its own: those classes store
 * normalised values and take the inner product.
 */
public final class Distance {
    private static final DistanceKernel KERNEL = DistanceKernel.choose();

    private static final Map<String, Distance> BY_SYMBOL = Map.ofEntries(
            entry("vector_l2_squared_distance", Value::vector, Measure.L2),
            entry("vector_negative_inner_product", Value::vector, Measure.INNER_PRODUCT),
            entry("l1_distance", Value::vector, Measure.L1),
            entry("halfvec_l2_squared_distance", Value::halfvec, Measure.L2),
            entry("halfvec_negative_inner_product", Value::halfvec, Measure.INNER_PRODUCT),
            entry("halfvec_l1_distance", Value::halfvec, Measure.L1),
            entry("sparsevec_l2_squared_distance", Value::sparsevec, Measure.SPARSE_L2),
            entry("sparsevec_negative_inner_product", Value::sparsevec, Measure.SPARSE_INNER_PRODUCT),
            entry("sparsevec_l1_distance", Value::sparsevec, Measure.SPARSE_L1),
            entry("hamming_distance", Value::bit, Measure.HAMMING),
            entry("jaccard_distance", Value::bit, Measure.JACCARD));

    private enum Measure {
        L2,
        INNER_PRODUCT,
        L1,
        SPARSE_L2,
        SPARSE_INNER_PRODUCT,
        SPARSE_L1,
        HAMMING,
        JACCARD
    }

    private final Value.Type type;
    private final Measure measure;

    private Distance(Value.Type type, Measure measure) {
        this.type = type;
        this.measure = measure;
    }

    private static Map.Entry<String, Distance> entry(String symbol, Value.Type type, Measure measure) {
        return Map.entry("vector:" + symbol, new Distance(type, measure));
    }

    /** Goes by library and C symbol, as in {@code vector:l1_distance}. */
    public static Optional<Distance> bySymbol(String symbol) {
        return Optional.ofNullable(BY_SYMBOL.get(symbol));
    }

    /** The value of the element that starts at {@code at}. */
    Value read(Page page, int at, int dimensions) {
        return type.read(page, at + HnswPage.VALUE, HnswPage.valueBytes(page, at), dimensions);
    }

    float between(Value a, Value b) {
        return switch (measure) {
            case L2 -> KERNEL.squaredDifferences(a.floats(), b.floats());
            case INNER_PRODUCT -> -KERNEL.products(a.floats(), b.floats());
            case L1 -> KERNEL.absoluteDifferences(a.floats(), b.floats());
            case SPARSE_L2, SPARSE_INNER_PRODUCT, SPARSE_L1 -> sparse(a, b);
            case HAMMING -> differing(a.ints(), b.ints());
            case JACCARD -> jaccard(a.ints(), b.ints());
        };
    }

    private float sparse(Value a, Value b) {
        int[] left = a.ints();
        int[] right = b.ints();
        float sum = 0;
        for (int i = 0, j = 0; i < left.length || j < right.length; ) {
            int order = i == left.length ? 1 : j == right.length ? -1 : Integer.compare(left[i], right[j]);
            float x = order <= 0 ? a.floats()[i++] : 0;
            float y = order >= 0 ? b.floats()[j++] : 0;
            sum += measure == Measure.SPARSE_L2
                    ? (x - y) * (x - y)
                    : measure == Measure.SPARSE_L1 ? Math.abs(x - y) : -x * y;
        }
        return sum;
    }

    private static int differing(int[] a, int[] b) {
        int count = 0;
        for (int i = 0; i < a.length; i++) {
            count += Integer.bitCount(a[i] ^ b[i]);
        }
        return count;
    }

    private static float jaccard(int[] a, int[] b) {
        int shared = 0;
        for (int i = 0; i < a.length; i++) {
            shared += Integer.bitCount(a[i] & b[i]);
        }
        return shared == 0 ? 1 : 1 - (float) shared / (shared + differing(a, b));
    }
}
