package io.coldvac.engine.check;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** How far one verify or inspect job has come. Any thread may read it while the job runs. */
public final class CheckProgress {
    /** Before this share is done, the rate says little. */
    private static final double MIN_PERCENT_FOR_ETA = 1;

    private final AtomicInteger tablesDone = new AtomicInteger();
    private final LongAdder blocksTotal = new LongAdder();
    private final LongAdder blocksDone = new LongAdder();
    private volatile int tablesTotal;
    private volatile long startNanos;
    private volatile @Nullable String relation;

    public int tablesTotal() {
        return tablesTotal;
    }

    public int tablesDone() {
        return tablesDone.get();
    }

    /** Blocks of tables and indexes. The catalogs' estimate stands in for a relation until it is opened. */
    public long blocksTotal() {
        return Math.max(blocksTotal.sum(), blocksDone());
    }

    public long blocksDone() {
        return blocksDone.sum();
    }

    /** The table that was begun last; null before the first. */
    public @Nullable String relation() {
        return relation;
    }

    public double percent() {
        // Each table counts as a block too, so that empty ones move the figure.
        long total = blocksTotal() + tablesTotal;
        return total == 0 ? 0 : Math.min(100, 100.0 * (blocksDone() + tablesDone()) / total);
    }

    /** Null until there is enough to go by. */
    public @Nullable Double etaSeconds() {
        double percent = percent();
        if (percent < MIN_PERCENT_FOR_ETA) {
            return null;
        }
        return (System.nanoTime() - startNanos) / 1e9 * (100 - percent) / percent;
    }

    void start(int tables, long estimatedBlocks) {
        startNanos = System.nanoTime();
        blocksTotal.add(estimatedBlocks);
        tablesTotal = tables;
    }

    void beginTable(String name) {
        relation = name;
    }

    void correctTotal(long blocks) {
        blocksTotal.add(blocks);
    }

    void addDone(long blocks) {
        blocksDone.add(blocks);
    }

    void endTable() {
        tablesDone.incrementAndGet();
    }
}
