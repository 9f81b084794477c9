package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanRange;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Estimates a table's live and dead tuples from some of its pages, as ANALYZE does for autovacuum. */
public final class DeadTupleSampler {
    /**
     * The figures are for the whole table, and exact if every page was sampled.
     *
     * @param deadTuples what a vacuum could remove now: dead tuples behind the horizon, and dead line pointers
     * @param deadItems the dead line pointers among them
     * @param deadPageShare the share of the pages that have any of them
     */
    public record Estimate(
            int pages, int sampledPages, long liveTuples, long deadTuples, long deadItems, double deadPageShare) {}

    private DeadTupleSampler() {}

    /** Reads at most {@code sampleBlocks} pages. The same table gives the same sample. */
    public static Estimate estimate(PageStore store, Cluster cluster, Table table, int sampleBlocks) {
        if (sampleBlocks < 1) {
            throw new IllegalArgumentException("a sample needs a block");
        }
        try (Fork heap = store.open(table.file(), ForkType.MAIN)) {
            int[] sample = choose(heap.blocks(), Math.min(sampleBlocks, heap.blocks()), table.oid());
            HeapTally tally = new HeapTally(cluster, table);
            store.scan(new ScanRange(
                    heap,
                    0,
                    heap.blocks(),
                    block -> Arrays.binarySearch(sample, block) >= 0,
                    () -> tally.visitor(cluster, table),
                    _ -> {}));
            double scale = sample.length == 0 ? 0 : (double) heap.blocks() / sample.length;
            return new Estimate(
                    heap.blocks(),
                    sample.length,
                    Math.round(tally.liveTuples * scale),
                    Math.round(tally.removable() * scale),
                    Math.round(tally.deadItems * scale),
                    (double) tally.pagesWithRemovable / Math.max(1, sample.length));
        }
    }

    /** One block at random from each of {@code count} equal stretches: neither clustered nor periodic churn hides. */
    private static int[] choose(int blocks, int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] sample = new int[count];
        for (int i = 0; i < count; i++) {
            sample[i] = (int) random.nextLong((long) i * blocks / count, (i + 1L) * blocks / count);
        }
        return sample;
    }
}
