package io.coldvac.engine.work;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The share of some work that is done, which never falls, and the time left at the recent rate. */
public final class Gauge {
    private static final long WINDOW_NANOS = Duration.ofSeconds(10).toNanos();
    private static final long SPACING_NANOS = Duration.ofMillis(250).toNanos();
    private static final double MIN_FRACTION_FOR_ETA = 0.005;

    private record Mark(long nanos, double fraction) {}

    private final Ticker clock;

    /** Moments at which the share rose. Two are kept however old, so that slow work has a rate too. */
    private final List<Mark> marks = new ArrayList<>();

    private double fraction;
    private volatile long markedNanos;

    public Gauge(Ticker clock) {
        this.clock = clock;
        forgetRate();
    }

    /** Whether it is time for another {@link #raiseTo}. Workers ask, since a reader may not look for a long time. */
    public boolean isDue() {
        return clock.nanos() - markedNanos >= SPACING_NANOS;
    }

    /** Takes an estimate from 0 to 1, and returns the highest so far. */
    public synchronized double raiseTo(double estimate) {
        fraction = Math.clamp(estimate, fraction, 1);
        if (fraction > marks.getLast().fraction() && isDue()) {
            mark();
        }
        return fraction;
    }

    /** For when the pace is known to change. */
    public synchronized void forgetRate() {
        marks.clear();
        mark();
    }

    /** Null until there is enough to go by. */
    public synchronized @Nullable Double etaSeconds() {
        Mark since = marks.getFirst();
        if (fraction < MIN_FRACTION_FOR_ETA || fraction <= since.fraction()) {
            return null;
        }
        return (clock.nanos() - since.nanos()) / 1e9 * (1 - fraction) / (fraction - since.fraction());
    }

    private void mark() {
        markedNanos = clock.nanos();
        marks.add(new Mark(markedNanos, fraction));
        while (marks.size() > 2 && markedNanos - marks.getFirst().nanos() > WINDOW_NANOS) {
            marks.removeFirst();
        }
    }
}
