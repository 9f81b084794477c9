package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.heap.Heap;
import io.coldvac.engine.heap.HeapTotals;
import io.coldvac.engine.maps.FreeSpaceMap;
import io.coldvac.engine.maps.VisibilityMap;
import io.coldvac.engine.vacuum.result.RelationResult;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Turns a table's counts into its facts. */
final class TableOutcome {
    /** Below this share of pages, a scan says too little to change the estimate of an unchanged table. */
    private static final double MIN_SAMPLE_SHARE = 0.02;

    private final Table table;
    private final TablePlan plan;
    private final Heap heap;
    private final int blocks;
    private final byte[] freeSpace;
    private final HeapPasses passes;
    private final TableTracker tracker;
    private final @Nullable String indexSkipReason;

    /** What pg_class says of a table after the job. */
    private record ClassValues(double live, int allVisible, int allFrozen, int frozenXid, int minMultiXact) {}

    /** {@code blocks} is the length after truncation. */
    TableOutcome(
            Table table,
            TablePlan plan,
            Heap heap,
            int blocks,
            byte[] freeSpace,
            HeapPasses passes,
            TableTracker tracker,
            @Nullable String indexSkipReason) {
        this.table = table;
        this.plan = plan;
        this.heap = heap;
        this.blocks = blocks;
        this.freeSpace = freeSpace;
        this.passes = passes;
        this.tracker = tracker;
        this.indexSkipReason = indexSkipReason;
    }

    TableFacts finished(IndexSet indexes, OptionalDouble skippedTuples, boolean hasUnknownIndex) {
        HeapTotals totals = heap.totals();
        double live = skippedTuples.isPresent()
                ? Math.rint((double) totals.tuplesLive + skippedTuples.getAsDouble())
                : liveTuples(heap.scannedBlocks());
        int allVisible = heap.countMarked(blocks, VisibilityMap.ALL_VISIBLE);
        int allFrozen = heap.countMarked(blocks, VisibilityMap.ALL_FROZEN);
        ClassValues after = new ClassValues(live, allVisible, allFrozen, frozenXid(), minMultiXact());
        return new TableFacts(
                table,
                totals,
                report(false, after, indexes.report(live)),
                live,
                indexes.facts(live),
                hasUnknownIndex && totals.deadItemsKept > 0);
    }

    /** {@code allVisible} and {@code allFrozen} count the visibility map as it is stored. */
    TableFacts unfinished(IndexSet indexes, int allVisible, int allFrozen) {
        double live = liveTuples((int) heap.totals().pagesCounted);
        ClassValues after = new ClassValues(live, allVisible, allFrozen, table.frozenXid(), table.minMultiXact());
        return new TableFacts(table, heap.totals(), report(true, after, indexes.reportSoFar()), live, List.of(), false);
    }

    private RelationResult report(
            boolean unfinished, ClassValues after, List<RelationResult.IndexResult> indexResults) {
        HeapTotals totals = heap.totals();
        return new RelationResult(
                table.database().name(),
                table.qualifiedName(),
                unsigned(table.oid()),
                plan.mode(),
                unfinished,
                heap.blocks(),
                blocks,
                unfinished ? heap.visitedBlocks() : heap.scannedBlocks(),
                totals.pagesChanged,
                after.allVisible(),
                after.allFrozen(),
                totals.tuplesRemoved,
                Math.max(0, Math.round(after.live())) + totals.tuplesRecentlyDead,
                totals.tuplesRecentlyDead,
                totals.tuplesFrozen,
                totals.deadItemsRemoved,
                totals.deadItemsKept,
                totals.bytesFreed,
                unsigned(plan.cutoffs().horizonXid()),
                unsigned(table.frozenXid()),
                unsigned(after.frozenXid()),
                unsigned(table.minMultiXact()),
                unsigned(after.minMultiXact()),
                tracker.indexRounds(),
                totals.deadItemsKept > 0 ? indexSkipReason : null,
                null,
                passes.maxStoreBytes(),
                passes.workersPlanned(),
                passes.workersLaunched(),
                tracker.delayMillis(),
                indexResults,
                tracker.phaseMillis(),
                heapMap());
    }

    private static long unsigned(int id) {
        return Integer.toUnsignedLong(id);
    }

    private int frozenXid() {
        return heap.skippedUnfrozen()
                ? table.frozenXid()
                : plan.cutoffs().frozenXidAfter(table.frozenXid(), heap.totals().oldestXminAge);
    }

    /** No multixact is left on a page that was scanned. */
    private int minMultiXact() {
        return heap.skippedUnfrozen() ? table.minMultiXact() : plan.cutoffs().minMultiXactAfter();
    }

    /** Skipped pages are taken to be as dense as the table was before. */
    private double liveTuples(int scanned) {
        double counted = heap.totals().tuplesLive;
        if (scanned == heap.blocks()) {
            return counted;
        }
        if (table.tuples() < 0 || table.pages() <= 0) {
            return Math.rint(counted / Math.max(1, scanned) * heap.blocks());
        }
        if (scanned <= 1 || (table.pages() == heap.blocks() && scanned < heap.blocks() * MIN_SAMPLE_SHARE)) {
            return table.tuples();
        }
        return Math.rint(counted + (double) table.tuples() / table.pages() * (heap.blocks() - scanned));
    }

    private RelationResult.HeapMap heapMap() {
        List<Integer> deadBefore = new ArrayList<>();
        List<Integer> freeBefore = new ArrayList<>();
        List<Integer> freeAfter = new ArrayList<>();
        for (long freed : heap.totals().bytesFreedByCell) {
            int first = deadBefore.size() * heap.blocksPerCell();
            int count = Math.min(heap.blocksPerCell(), heap.blocks() - first);
            long free = 0;
            for (int block = first; block < first + count; block++) {
                free += (long) (freeSpace[block] & 0xFF) * FreeSpaceMap.BYTES_PER_CATEGORY;
            }
            deadBefore.add(percent(freed, count));
            freeBefore.add(percent(free - freed, count));
            freeAfter.add(percent(free, count));
        }
        return new RelationResult.HeapMap(heap.blocksPerCell(), deadBefore, freeBefore, freeAfter);
    }

    static int percent(long bytes, int pages) {
        return Math.clamp(Math.round(100.0 * bytes / Page.BYTES / pages), 0, 100);
    }
}
