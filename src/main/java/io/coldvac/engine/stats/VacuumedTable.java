package io.coldvac.engine.stats;

import io.coldvac.engine.catalog.Table;
import java.time.Instant;

/**
 * What finished vacuums report of a table to the cumulative statistics.
 *
 * @param deadTuples those that the horizon kept
 * @param vacuums how many to add to vacuum_count
 */
public record VacuumedTable(Table table, long liveTuples, long deadTuples, long vacuums, Instant lastVacuum) {
    /** For one vacuum that has just ended. */
    public VacuumedTable(Table table, long liveTuples, long deadTuples) {
        this(table, liveTuples, deadTuples, 1, Instant.now());
    }
}
