package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.update.CatalogUpdate;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.heap.HeapTotals;
import io.coldvac.engine.maps.MapFork;
import io.coldvac.engine.maps.VisibilityMap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.vacuum.result.RelationResult;
import java.util.ArrayList;
import java.util.List;

/**
 * What a table's run found and did. The report and the catalog update are made from it.
 *
 * @param totals what it takes to correct the result if the job then fails as a whole
 * @param indexes those that were counted
 * @param awaitsIndexVacuum whether it keeps dead items because only the server can vacuum one of its indexes
 */
record TableFacts(
        Table table,
        HeapTotals totals,
        RelationResult result,
        double liveTuples,
        List<IndexFacts> indexes,
        boolean awaitsIndexVacuum) {
    record IndexFacts(Index index, int pages, long tuples) {}

    /** An unfinished table keeps its rows of pg_class as they were. */
    void enterIn(CatalogUpdate catalogs) {
        if (result.unfinished()) {
            return;
        }
        catalogs.table(
                table,
                (int) result.pagesAfter(),
                (float) liveTuples,
                (int) result.pagesAllVisible(),
                (int) result.pagesAllFrozen(),
                (int) result.frozenXidAfter(),
                (int) result.minMultiXactAfter());
        indexes.forEach(facts -> catalogs.index(table, facts.index(), facts.pages(), (float) facts.tuples()));
    }

    /** For a plain vacuum in a job with {@code full}. {@code measured} stands in for the indexes that it did not count. */
    TableFacts notShrunk(String reason, List<IndexFacts> measured) {
        List<IndexFacts> all = new ArrayList<>(indexes);
        measured.stream()
                .filter(other -> indexes.stream().noneMatch(own -> own.index().equals(other.index())))
                .forEach(all::add);
        return new TableFacts(table, totals, result.notShrunk(reason), liveTuples, all, awaitsIndexVacuum);
    }

    /** For a table whose pages are in place, but whose row in pg_class stays as it was. */
    TableFacts unrecorded() {
        return revised(result.pagesAfter(), result.pagesAllVisible(), result.pagesAllFrozen(), result.indexes());
    }

    boolean isInDoubt(JobControl failed) {
        return failed.isInDoubt(table.file().locator())
                || table.indexes().stream()
                        .anyMatch(index -> failed.isInDoubt(index.file().locator()));
    }

    /** Reads from the recovered files which of the table's last changes arrived. */
    TableFacts recounted(PageStore recovered) {
        try (OpenForks forks = new OpenForks(recovered)) {
            Fork heap = forks.open(table.file(), ForkType.MAIN);
            totals.takeBackLostPages(heap);
            MapFork map = new MapFork(recovered, forks.open(table.file(), ForkType.VISIBILITY_MAP), _ -> {});
            byte[] marks = VisibilityMap.read(map, heap.blocks());
            return revised(
                    heap.blocks(),
                    VisibilityMap.count(marks, marks.length, VisibilityMap.ALL_VISIBLE),
                    VisibilityMap.count(marks, marks.length, VisibilityMap.ALL_FROZEN),
                    result.indexes().stream()
                            .map(index -> RelationResult.IndexResult.uncounted(
                                    index.name(), index.method(), index.pages(), index.tuplesRemoved() == 0 ? 0 : -1))
                            .toList());
        }
    }

    private TableFacts revised(long pages, long allVisible, long allFrozen, List<RelationResult.IndexResult> reported) {
        return new TableFacts(
                table,
                totals,
                new RelationResult(
                        result.database(),
                        result.name(),
                        result.oid(),
                        result.mode(),
                        true,
                        result.pagesBefore(),
                        pages,
                        result.pagesScanned(),
                        totals.pagesChanged,
                        allVisible,
                        allFrozen,
                        totals.tuplesRemoved,
                        result.tuplesRemaining(),
                        result.tuplesNotRemovable(),
                        totals.tuplesFrozen,
                        totals.deadItemsRemoved,
                        result.deadItemsKept(),
                        totals.bytesFreed,
                        result.removableCutoff(),
                        result.frozenXidBefore(),
                        result.frozenXidBefore(),
                        result.minMultiXactBefore(),
                        result.minMultiXactBefore(),
                        result.indexRounds(),
                        result.indexSkipReason(),
                        result.shrinkSkipReason(),
                        result.maxDeadTupleBytes(),
                        result.workersPlanned(),
                        result.workersLaunched(),
                        result.delayMillis(),
                        reported,
                        result.phaseMillis(),
                        result.heapMap()),
                liveTuples,
                List.of(),
                awaitsIndexVacuum);
    }
}
