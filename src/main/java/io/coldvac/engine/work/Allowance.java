package io.coldvac.engine.work;

/** The two meters of one {@link ThrottleLimits}. */
public final class Allowance {
    final Meter cost;
    final Meter bytes;
    private volatile ThrottleLimits limits = ThrottleLimits.NONE;

    public Allowance(Ticker ticker, ThrottleLimits initial) {
        cost = new Meter(ticker);
        bytes = new Meter(ticker);
        set(initial);
    }

    /** Returns whether anything changed. */
    public boolean set(ThrottleLimits next) {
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
