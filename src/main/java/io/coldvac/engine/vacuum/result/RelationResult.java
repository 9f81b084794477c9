package io.coldvac.engine.vacuum.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one table.
 *
 * @param name qualified, and quoted where SQL needs it
 * @param mode {@code normal}, {@code aggressive}, {@code failsafe}, or {@code full} if the rows were moved
 * @param unfinished the job ended first. The figures are of the work that was done and kept; pg_class is as it was
 * @param tuplesRemaining live and not yet removable ones; an estimate if pages were skipped
 * @param tuplesNotRemovable dead, but held back by the horizon
 * @param deadItemsKept LP_DEAD items left behind because the indexes were not vacuumed
 * @param bytesFreed the growth of the free space within pages
 * @param indexSkipReason why the indexes were not vacuumed, if there were dead items and they were not
 * @param shrinkSkipReason why a job with {@code full} gave the table a plain vacuum
 * @param workersPlanned workers beside the leader in the widest phase, as is {@code workersLaunched}
 * @param phaseMillis by {@code Phase#label()}, in order
 */
public record RelationResult(
        String database,
        String name,
        long oid,
        String mode,
        boolean unfinished,
        long pagesBefore,
        long pagesAfter,
        long pagesScanned,
        long pagesChanged,
        long pagesAllVisible,
        long pagesAllFrozen,
        long tuplesRemoved,
        long tuplesRemaining,
        long tuplesNotRemovable,
        long tuplesFrozen,
        long deadItemsRemoved,
        long deadItemsKept,
        long bytesFreed,
        long removableCutoff,
        long frozenXidBefore,
        long frozenXidAfter,
        long minMultiXactBefore,
        long minMultiXactAfter,
        int indexRounds,
        @Nullable String indexSkipReason,
        @Nullable String shrinkSkipReason,
        long maxDeadTupleBytes,
        int workersPlanned,
        int workersLaunched,
        double delayMillis,
        List<IndexResult> indexes,
        Map<String, Double> phaseMillis,
        HeapMap heapMap) {

    public RelationResult notShrunk(String reason) {
        return new RelationResult(
                database,
                name,
                oid,
                mode,
                unfinished,
                pagesBefore,
                pagesAfter,
                pagesScanned,
                pagesChanged,
                pagesAllVisible,
                pagesAllFrozen,
                tuplesRemoved,
                tuplesRemaining,
                tuplesNotRemovable,
                tuplesFrozen,
                deadItemsRemoved,
                deadItemsKept,
                bytesFreed,
                removableCutoff,
                frozenXidBefore,
                frozenXidAfter,
                minMultiXactBefore,
                minMultiXactAfter,
                indexRounds,
                indexSkipReason,
                reason,
                maxDeadTupleBytes,
                workersPlanned,
                workersLaunched,
                delayMillis,
                indexes,
                phaseMillis,
                heapMap);
    }
    /**
     * One index. {@code tuplesRemaining} is -1 if it was not counted, and so is {@code tuplesRemoved} if the job ended
     * in the middle of a pass over it.
     */
    public record IndexResult(
            String name,
            String method,
            long pages,
            long tuplesRemoved,
            long tuplesRemaining,
            long pagesNewlyDeleted,
            long pagesDeleted,
            long pagesReusable) {
        public static IndexResult uncounted(String name, String method, long pages, long tuplesRemoved) {
            return new IndexResult(name, method, pages, tuplesRemoved, -1, 0, 0, 0);
        }
    }

    /**
     * The heap in at most 256 cells of equal width, each figure a percentage of the cell's bytes. Live space is what
     * is left of 100. Pages that the scan skipped count as live but for their recorded free space.
     */
    public record HeapMap(
            int blocksPerCell, List<Integer> deadBefore, List<Integer> freeBefore, List<Integer> freeAfter) {}
}
