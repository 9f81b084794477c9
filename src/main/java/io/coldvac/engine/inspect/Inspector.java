package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.check.CheckRun;
import io.coldvac.engine.check.VisibilityBits;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.xact.Horizon;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** Measures the tables and indexes of a stopped cluster, and writes nothing. */
public final class Inspector {
    private final Storage storage;

    public Inspector(Storage storage) {
        this.storage = storage;
    }

    public InspectResult run(CheckRequest request, WorkControl control) {
        return run(request, control, new CheckProgress());
    }

    /** A damaged table is among the result's failures, and the others are measured. Throws if it is cancelled. */
    public InspectResult run(CheckRequest request, WorkControl control, CheckProgress progress) {
        return CheckRun.call(storage, request, control, progress, run -> {
            Selection selection = run.select();
            List<Table> tables = selection.tables();
            SortedMap<Integer, TableFigures> measured = new ConcurrentSkipListMap<>();
            SortedMap<Integer, ColdvacException> failed = new ConcurrentSkipListMap<>();
            run.forEach(tables, i -> {
                try {
                    measured.put(i, measure(run, tables.get(i)));
                } catch (ColdvacException e) {
                    control.checkCancelled();
                    failed.put(i, e);
                }
            });
            List<ColdvacException> failures = new ArrayList<>(selection.failures());
            failures.addAll(failed.values());
            return new InspectResult(
                    horizon(run.cluster),
                    databases(run.cluster),
                    List.copyOf(measured.values()),
                    run.warnings(),
                    failures,
                    run.io(),
                    run.elapsedMillis());
        });
    }

    private static InspectResult.HorizonFigures horizon(Cluster cluster) {
        int nextXid = cluster.control().nextXid();
        Horizon horizon = cluster.horizon();
        return new InspectResult.HorizonFigures(
                cluster.control().nextFullXid(),
                Xids.age(horizon.dataXid(), nextXid),
                Xids.age(horizon.catalogXid(), nextXid),
                horizon.holds().stream().map(Horizon.Hold::toString).toList());
    }

    private static List<InspectResult.DatabaseFigures> databases(Cluster cluster) {
        ControlFile control = cluster.control();
        return cluster.databases().stream()
                .map(database -> new InspectResult.DatabaseFigures(
                        database.name(),
                        Xids.age(database.frozenXid(), control.nextXid()),
                        Xids.age(database.minMultiXact(), control.nextMultiXact())))
                .toList();
    }

    private static TableFigures measure(CheckRun run, Table table) {
        HeapTally tally = new HeapTally(run.cluster, table);
        try (Fork heap = run.open(table.file(), table.pages());
                Fork map = run.store.open(table.file(), ForkType.VISIBILITY_MAP)) {
            run.scan(List.of(run.counted(heap, 0, heap.blocks(), () -> tally.visitor(run.cluster, table))));
            VisibilityBits visibility = new VisibilityBits(map);
            long allVisible = 0;
            long allFrozen = 0;
            for (int block = 0; block < heap.blocks(); block++) {
                int bits = visibility.of(block);
                allVisible += (bits & VisibilityBits.ALL_VISIBLE) == 0 ? 0 : 1;
                allFrozen += (bits & VisibilityBits.ALL_FROZEN) == 0 ? 0 : 1;
            }
            long bytes = (long) heap.blocks() * Page.BYTES;
            ControlFile control = run.cluster.control();
            return new TableFigures(
                    table.database().name(),
                    table.qualifiedName(),
                    Integer.toUnsignedLong(table.oid()),
                    bytes,
                    tally.liveTuples,
                    tally.liveBytes,
                    percent(tally.liveBytes, bytes),
                    tally.deadTuples,
                    tally.deadBytes,
                    percent(tally.deadBytes, bytes),
                    tally.freeBytes,
                    percent(tally.freeBytes, bytes),
                    tally.deadTuplesHeldBack,
                    tally.deadItems,
                    heap.blocks(),
                    allVisible,
                    allFrozen,
                    Xids.age(table.frozenXid(), control.nextXid()),
                    Xids.age(table.minMultiXact(), control.nextMultiXact()),
                    table.indexes().stream()
                            .map(index -> measure(run, table, index))
                            .toList());
        }
    }

    private static TableFigures.IndexFigures measure(CheckRun run, Table table, Index index) {
        try (Fork fork = run.open(index.file(), index.pages())) {
            IndexReader reader = run.reader(table, index, fork).orElse(null);
            Supplier<PageVisitor> visitors = () -> reader == null ? (_, _) -> false : reader.visitor((_, _, _) -> {});
            run.scan(List.of(run.counted(fork, 0, fork.blocks(), visitors)));
            Map<String, Number> figures =
                    reader == null ? Map.of("index_size", (long) fork.blocks() * Page.BYTES) : reader.figures();
            return new TableFigures.IndexFigures(index.qualifiedName(), index.method(), index.valid(), figures);
        }
    }

    /** To two places, as pgstattuple gives it. */
    private static double percent(long part, long whole) {
        return whole == 0
                ? 0
                : new BigDecimal(100.0 * part / whole)
                        .setScale(2, RoundingMode.HALF_EVEN)
                        .doubleValue();
    }
}
