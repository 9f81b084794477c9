package io.coldvac.engine.index.support;

/** The entries that the vacuum of one index removed, over all rounds, and those that its last round left. */
public final class TupleCounts {
    private long removed;
    private long remaining;

    public void beginRound() {
        remaining = 0;
    }

    public synchronized void add(long moreRemoved, long moreRemaining) {
        removed += moreRemoved;
        remaining += moreRemaining;
    }

    public long removed() {
        return removed;
    }

    public long remaining() {
        return remaining;
    }
}
