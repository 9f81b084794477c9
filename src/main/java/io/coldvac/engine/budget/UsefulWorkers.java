package io.coldvac.engine.budget;

import io.coldvac.engine.options.Options;

/**
 * Finds how many workers a throttled job can keep busy. It starts with the leader alone, doubles the threads while they
 * work without ever waiting for the throttle, and takes away those whose time goes into sleeping.
 */
final class UsefulWorkers {
    /** One period without sleep can be savings being spent, or a job that is only starting. */
    private static final int PERIODS_BEFORE_GROWING = 3;

    private int threads = 1;
    private int sleeplessPeriods;

    /** Workers beside the leader. */
    int count() {
        return threads - 1;
    }

    void reset() {
        threads = 1;
        sleeplessPeriods = 0;
    }

    /**
     * Takes in one period.
     *
     * @param active threads at work, the leader included
     * @param asleep how many of them slept in the throttle, on average
     * @param advanced whether pages were read
     */
    void observe(int active, double asleep, boolean advanced) {
        if (asleep > 0) {
            sleeplessPeriods = 0;
            if (asleep >= 1) {
                threads = Math.clamp((long) Math.ceil(active - asleep), 1, threads);
            }
        } else if (advanced && ++sleeplessPeriods >= PERIODS_BEFORE_GROWING && active >= threads) {
            threads = Math.min(2 * threads, Options.MAX_WORKERS + 1);
        }
    }
}
