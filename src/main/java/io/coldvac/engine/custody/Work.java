package io.coldvac.engine.custody;

import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.work.WorkControl;
import java.nio.file.Path;
import java.util.Optional;

/**
 * One piece of work that changes a cluster's pages. {@link CheckedWork} calls {@link #select}, then {@link #footprint},
 * then {@link #run}, once each. The work keeps its own results, which are wanted after a failure too.
 */
public interface Work {
    /** What the request says of how the work is to be done. */
    record Terms(WorkControl control, ScanOptions scan, WalMode wal, boolean ignoreInconsistency) {}

    /**
     * An upper bound on what the work writes.
     *
     * @param loggedTables whether it has a logged table
     * @param loggedPages writes of pages of logged relations
     * @param otherPages writes of all other pages
     * @param growthBytes by how much files in the data directory may grow
     * @param forecastPages the logged pages for the warning about standbys, which wants a likelier figure
     */
    record Footprint(boolean loggedTables, long loggedPages, long otherPages, long growthBytes, long forecastPages) {}

    Terms terms();

    /** Finds the tables to work on, and writes nothing. */
    Selection select();

    Footprint footprint();

    /** The store may be a dry run's. Returns the limits for PostgreSQL to start from. */
    FrozenLimits run(PageStore store, FollowerPlan followers);

    /**
     * Follows a real {@link #run}, once its pages are durable and while the fence still stands: the time for files that
     * describe those pages. Temporary files belong in {@code workDirectory}, which goes with the fence.
     */
    default void whenDurable(Path workDirectory) {}

    /**
     * The same work on the same tables with a control of its own, for a measuring run: a dry run that finds out how
     * much room is really needed. Empty if the footprint is exact.
     */
    default Optional<Work> copyToMeasure() {
        return Optional.empty();
    }

    /**
     * Whether a cancellation that cuts the consistency check short still leads to {@link #run}, which then must write
     * nothing and only report it.
     */
    default boolean reportsCancellation() {
        return false;
    }
}
