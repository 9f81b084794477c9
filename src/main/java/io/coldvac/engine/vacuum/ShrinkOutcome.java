package io.coldvac.engine.vacuum;

import static java.lang.Integer.toUnsignedLong;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.heap.HeapTotals;
import io.coldvac.engine.maps.FreeSpaceMap;
import io.coldvac.engine.shrink.plan.HeapCensus;
import io.coldvac.engine.shrink.plan.ShrinkPlan;
import io.coldvac.engine.vacuum.result.RelationResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Turns a table's shrink plan into its facts, which are the same for a dry run. */
record ShrinkOutcome(Table table, TablePlan settings, ShrinkPlan plan, TableTracker tracker) {
    TableFacts facts() {
        HeapCensus census = plan.census();
        HeapTotals totals = new HeapTotals(0);
        totals.pagesChanged = plan.newBlocks();
        totals.tuplesRemoved = census.deadTuples();
        totals.tuplesFrozen = census.liveRows();
        totals.deadItemsRemoved = census.deadItems();
        totals.bytesFreed =
                IntStream.range(0, census.cells()).mapToLong(census::deadBytes).sum();
        long horizon = toUnsignedLong(settings.cutoffs().horizonXid());
        RelationResult result = new RelationResult(
                table.database().name(),
                table.qualifiedName(),
                toUnsignedLong(table.oid()),
                TableTracker.FULL_MODE,
                false,
                plan.oldBlocks(),
                plan.newBlocks(),
                plan.oldBlocks(),
                totals.pagesChanged,
                plan.newBlocks(),
                plan.newBlocks(),
                totals.tuplesRemoved,
                census.liveRows(),
                0,
                totals.tuplesFrozen,
                totals.deadItemsRemoved,
                0,
                totals.bytesFreed,
                horizon,
                toUnsignedLong(table.frozenXid()),
                toUnsignedLong(settings.cutoffs().frozenXidAfter(table.frozenXid(), 0)),
                toUnsignedLong(table.minMultiXact()),
                toUnsignedLong(settings.cutoffs().minMultiXactAfter()),
                plan.indexes().isEmpty() ? 0 : 1,
                null,
                null,
                plan.mapBytes(),
                plan.workersLaunched(),
                plan.workersLaunched(),
                tracker.delayMillis(),
                plan.indexes().stream().map(this::report).toList(),
                tracker.phaseMillis(),
                heapMap());
        List<TableFacts.IndexFacts> indexes = plan.indexes().stream()
                .map(size ->
                        new TableFacts.IndexFacts(size.index(), size.stats().blocks(), tuples(size)))
                .toList();
        return new TableFacts(table, totals, result, census.liveRows(), indexes, false);
    }

    /** The plan has counted them, which a vacuum without dead items does not. Recovery leaves their figures stale. */
    List<TableFacts.IndexFacts> unmovedIndexes() {
        return plan.indexes().stream()
                .map(size -> new TableFacts.IndexFacts(size.index(), size.oldBlocks(), tuples(size)))
                .toList();
    }

    private RelationResult.IndexResult report(ShrinkPlan.IndexSize size) {
        int reusable = size.stats().reusablePages().cardinality();
        return new RelationResult.IndexResult(
                size.index().qualifiedName(),
                size.index().method(),
                size.stats().blocks(),
                size.stats().tuplesRemoved(),
                tuples(size),
                Math.max(0, size.oldBlocks() - size.stats().blocks()),
                reusable,
                reusable);
    }

    private long tuples(ShrinkPlan.IndexSize size) {
        return size.stats().tuples() >= 0
                ? size.stats().tuples()
                : plan.census().liveRows();
    }

    /** What is cut off counts as free. */
    private RelationResult.HeapMap heapMap() {
        HeapCensus census = plan.census();
        List<Integer> deadBefore = new ArrayList<>();
        List<Integer> freeBefore = new ArrayList<>();
        List<Integer> freeAfter = new ArrayList<>();
        for (int cell = 0; cell < census.cells(); cell++) {
            int first = cell * census.blocksPerCell();
            int count = Math.min(census.blocksPerCell(), plan.oldBlocks() - first);
            long free = IntStream.range(first, first + count)
                    .mapToLong(block -> block < plan.newBlocks()
                            ? plan.freeSpace(block) * FreeSpaceMap.BYTES_PER_CATEGORY
                            : Page.BYTES)
                    .sum();
            deadBefore.add(TableOutcome.percent(census.deadBytes(cell), count));
            freeBefore.add(TableOutcome.percent(census.freeBytes(cell), count));
            freeAfter.add(TableOutcome.percent(free, count));
        }
        return new RelationResult.HeapMap(census.blocksPerCell(), deadBefore, freeBefore, freeAfter);
    }
}
