package io.coldvac.budget;

import io.coldvac.options.ThrottleLimits;

/** The two meters of one {@link ThrottleLimits}. */
final class Allowance {
    final Meter cost;
    final Meter bytes;
    private volatile ThrottleLimits limits = ThrottleLimits.NONE;

    Allowance(Ticker ticker, ThrottleLimits initial) {
        cost = new Meter(ticker);
        bytes = new Meter(ticker);
        set(initial);
    }

    /** Returns whether anything changed. */
    boolean set(ThrottleLimits next) {
        boolean changed = !next.equals(limits);
        cost.setRate(next.costPerSecond());
        bytes.setRate((double) next.bytesPerSecond());
        limits = next;
        return changed;
    }

    boolean isLimited() {
        return limits.isLimited();
    }
}
