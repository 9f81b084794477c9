package io.coldvac.engine.vacuum;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of one table's vacuum, in the terms of {@code pg_stat_progress_vacuum}.
 *
 * @param mode {@code normal}, {@code aggressive}, {@code failsafe} or {@code full}
 * @param workers the threads that are at work on the table now
 * @param etaSeconds null until there is enough to go by
 */
public record TableProgress(
        long datid,
        String datname,
        long relid,
        String relname,
        Phase phase,
        long heapBlksTotal,
        long heapBlksScanned,
        long heapBlksVacuumed,
        int indexVacuumCount,
        long maxDeadTupleBytes,
        long deadTupleBytes,
        long numDeadItemIds,
        int indexesTotal,
        int indexesProcessed,
        double delayTimeMillis,
        String mode,
        List<IndexProgress> indexes,
        List<WorkerProgress> workers,
        double percent,
        @Nullable Double etaSeconds) {
    /** One index in the current round. */
    public record IndexProgress(String name, long blocksTotal, long blocksDone) {}

    /** One thread in the current phase, with the relation that it last worked on. */
    public record WorkerProgress(int worker, String relation, long blocksDone) {}
}
