package io.coldvac.engine.budget;

import io.coldvac.engine.options.Options;
import io.coldvac.engine.work.ThrottleLimits;

/**
 * What the jobs of one process may use together.
 *
 * @param workers workers beside the leaders, over all jobs
 * @param workersPerJob the most that one job gets, whatever it asks for
 * @param defaultWorkers what a job asks for if it does not set {@code parallel}
 */
public record BudgetLimits(int workers, int workersPerJob, int defaultWorkers, ThrottleLimits throttle) {
    /** A job that does not set {@code parallel} asks for one thread on each core. */
    public BudgetLimits(int workers, int workersPerJob, ThrottleLimits throttle) {
        this(workers, workersPerJob, Runtime.getRuntime().availableProcessors() - 1, throttle);
    }

    /** For a job that has the process to itself. */
    public static BudgetLimits unlimited() {
        return new BudgetLimits(Options.MAX_WORKERS, Options.MAX_WORKERS, ThrottleLimits.NONE);
    }
}
