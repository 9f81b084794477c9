package io.coldvac.engine.vacuum;

import io.coldvac.engine.work.Gauge;
import io.coldvac.engine.work.Roster;
import io.coldvac.engine.work.Ticker;
import io.coldvac.engine.work.WorkControl;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Steers one vacuum job, and shows how far it has come. Any thread may call it. */
public class JobControl extends WorkControl {
    /** PostgreSQL does not tell how far analyze is, so this share of a job is set aside for it. */
    private static final double ANALYZE_PERCENT = 10;

    private final Ticker clock;
    private final List<TableTracker> running = new CopyOnWriteArrayList<>();
    private int tablesTotal;
    private int tablesDone;
    private long weightTotal;
    private long weightDone;

    /** Of the current vacuum, which takes the job from one percentage to the other. Analyze is followed by a second. */
    private volatile Gauge gauge;

    private double fromPercent;
    private double toPercent;

    public JobControl() {
        this(Ticker.SYSTEM);
    }

    JobControl(Ticker clock) {
        this.clock = clock;
        this.gauge = new Gauge(clock);
    }

    /** The tables that are being vacuumed now. */
    public final List<TableProgress> tables() {
        Set<Roster.Shift> atWork = roster().atWork();
        return running.stream()
                .filter(table -> !table.waitsForGroup())
                .map(table -> table.snapshot(atWork))
                .toList();
    }

    public final synchronized int tablesTotal() {
        return tablesTotal;
    }

    public final synchronized int tablesDone() {
        return tablesDone;
    }

    /** From 0 to 100, with each table weighed by its size. It never falls. */
    public final synchronized double percent() {
        return fromPercent + (toPercent - fromPercent) * readGauge();
    }

    /** Of the vacuum, at its recent rate. Null until there is enough to go by. */
    public final synchronized @Nullable Double etaSeconds() {
        readGauge();
        return step().isPresent() ? null : gauge.etaSeconds();
    }

    /** After a change of the throttle or the workers, the rate so far says nothing. */
    public final synchronized void forgetRate() {
        readGauge();
        gauge.forgetRate();
        running.forEach(TableTracker::forgetRate);
    }

    @Override
    protected final void betweenRuns() {
        if (gauge.isDue()) {
            readGauge();
        }
    }

    private synchronized double readGauge() {
        double done = weightDone;
        for (TableTracker table : running) {
            done += table.weight() * table.fraction();
        }
        return gauge.raiseTo(weightTotal == 0 ? 0 : done / weightTotal);
    }

    final Gauge newGauge() {
        return new Gauge(clock);
    }

    /** Adds to what the job has done so far. */
    final synchronized void plan(int tables, long weight, boolean analyzeFollows) {
        fromPercent = percent();
        toPercent = Math.max(fromPercent, analyzeFollows ? 100 - ANALYZE_PERCENT : 100);
        gauge = newGauge();
        tablesTotal = tablesDone + tables;
        weightTotal = weight;
        weightDone = 0;
    }

    final void begin(TableTracker table) {
        running.add(table);
    }

    final synchronized void end(TableTracker table, boolean counts) {
        running.remove(table);
        weightDone += (long) (table.weight() * (counts ? 1 : table.fraction()));
        tablesDone += counts ? 1 : 0;
    }
}
