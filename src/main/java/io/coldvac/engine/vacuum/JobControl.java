package io.coldvac.engine.vacuum;

import io.coldvac.engine.work.WorkControl;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Steers one vacuum job, and shows how far it has come. Any thread may call it. */
public class JobControl extends WorkControl {
    private final List<TableTracker> running = new CopyOnWriteArrayList<>();
    private int tablesTotal;
    private int tablesDone;
    private long weightTotal;
    private long weightDone;
    private long beganNanos;
    private volatile boolean analyzing;

    /** Whether the vacuum is over and PostgreSQL is at work, which does not tell how far it is. */
    public final boolean isAnalyzing() {
        return analyzing;
    }

    final void setAnalyzing(boolean value) {
        analyzing = value;
    }

    /** The tables that are being vacuumed now. */
    public final List<TableProgress> tables() {
        return running.stream().map(TableTracker::snapshot).toList();
    }

    public final synchronized int tablesTotal() {
        return tablesTotal;
    }

    public final synchronized int tablesDone() {
        return tablesDone;
    }

    /** From 0 to 100, with each table weighed by its size. */
    public final synchronized double percent() {
        double done = weightDone;
        for (TableTracker table : running) {
            done += table.weight() * table.fraction();
        }
        return weightTotal == 0 ? 0 : Math.min(100, 100 * done / weightTotal);
    }

    /** Null until there is enough to go by. */
    public final synchronized @Nullable Double etaSeconds() {
        return TableTracker.etaSeconds(percent() / 100, beganNanos);
    }

    /** Adds to what the job has done so far. */
    final synchronized void plan(int tables, long weight) {
        if (tablesDone == 0) {
            beganNanos = System.nanoTime();
        }
        tablesTotal = tablesDone + tables;
        weightTotal = weightDone + weight;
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
