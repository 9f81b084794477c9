package io.coldvac.engine.check;

import io.coldvac.engine.work.Gauge;
import io.coldvac.engine.work.Ticker;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** How far one verify or inspect job has come. Any thread may read it while the job runs. */
public final class CheckProgress {
    private final Gauge gauge = new Gauge(Ticker.SYSTEM);
    private final AtomicInteger tablesDone = new AtomicInteger();
    private final LongAdder blocksTotal = new LongAdder();
    private final LongAdder blocksDone = new LongAdder();
    private volatile int tablesTotal;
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

    /** It never falls, though the total may grow. */
    public double percent() {
        return 100 * readGauge();
    }

    /** At the recent rate. Null until there is enough to go by. */
    public @Nullable Double etaSeconds() {
        readGauge();
        return gauge.etaSeconds();
    }

    private double readGauge() {
        // Each table counts as a block too, so that empty ones move the figure.
        long done = blocksDone() + tablesDone();
        long total = blocksTotal() + tablesTotal;
        return gauge.raiseTo(total == 0 ? 0 : (double) done / total);
    }

    void start(int tables, long estimatedBlocks) {
        gauge.forgetRate();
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
        if (gauge.isDue()) {
            readGauge();
        }
    }

    void endTable() {
        tablesDone.incrementAndGet();
    }
}
