package io.coldvac.engine.index.hash;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.PackedIndex;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.LongPredicate;

/** The size of a hash index after a build, which makes its buckets for the table's rows and then fills them. */
public final class PackedHash implements PackedIndex {
    private static final int ENTRY_BYTES = HashPage.TUPLE_BYTES + 4;
    private static final int PAGES_PER_BITMAP = 1 << 15;

    private final AtomicIntegerArray entriesByBucket;

    public PackedHash(Build build) {
        long perBucket = Math.max(10, Page.BYTES * build.fillfactor(75) / 100 / ENTRY_BYTES);
        int wanted = Math.clamp(Math.ceilDiv(build.rows(), perBucket), 2, 1 << 30);
        entriesByBucket = new AtomicIntegerArray((int) HashMeta.bucketsUpTo(HashMeta.phaseOf(wanted - 1)));
    }

    @Override
    public void count(int block, Page page, long[] tids, int count, LongPredicate kept) {
        int buckets = entriesByBucket.length();
        int mask = 2 * Integer.highestOneBit(buckets) - 1;
        for (int i = 0; i < count; i++) {
            if (kept.test(tids[i])) {
                int bucket = HashPage.hashKey(page, i + 1) & mask;
                entriesByBucket.incrementAndGet(bucket < buckets ? bucket : bucket & mask >> 1);
            }
        }
    }

    @Override
    public long pages(Map<String, Number> figures, double keptShare) {
        long overflow = 0;
        for (int bucket = 0; bucket < entriesByBucket.length(); bucket++) {
            overflow += Math.max(0, entriesByBucket.get(bucket) - 1) / HashPage.CAPACITY;
        }
        return 2 + entriesByBucket.length() + overflow + overflow / PAGES_PER_BITMAP;
    }
}
