package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.check.CheckRun;
import io.coldvac.engine.check.VisibilityBits;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.VisibilityPage;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.PackedIndex;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.index.methods.PackedIndexes;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.shrink.Planner;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Measures one heap and then its indexes, reading each once. */
final class TableSurvey {
    /** The entries on a leaf of a TOAST index, and the downlinks on a page above, after a build. */
    private static final int CHUNKS_PER_LEAF = 366;

    private static final int DOWNLINKS_PER_PAGE = 285;

    private final CheckRun run;
    private final Table table;
    /** Empty if they are unknown. */
    private final List<Column> columns;

    private final Map<Integer, String> operatorClasses;
    private final List<TableFigures.IndexFigures> indexFigures = new ArrayList<>();
    private final List<Bloat.IndexBloat> indexSizes = new ArrayList<>();

    TableSurvey(CheckRun run, Table table, Definitions definitions) {
        this.run = run;
        this.table = table;
        this.columns = definitions.columns().getOrDefault(table.oid(), List.of());
        this.operatorClasses = definitions.operatorClasses();
    }

    Measured measure(long memoryBytes) {
        try (Fork heap = run.open(table.file(), table.pages());
                Fork map = run.store.open(table.file(), ForkType.VISIBILITY_MAP)) {
            HeapSurvey rows = new HeapSurvey(run, table, columns, heap, memoryBytes);
            table.indexes().forEach(index -> measure(index, rows, rows.rememberedBlocks() < heap.blocks()));
            return new Measured(
                    table,
                    figures(heap, map, rows.tally),
                    bytesWithFreeSpaceMap(heap) + (long) map.blocks() * Page.BYTES,
                    (long) rows.usedBlocks() * Page.BYTES,
                    rows.packed.pages() * Page.BYTES,
                    columns.isEmpty() ? null : toastPages(rows.packedToast) * Page.BYTES,
                    indexSizes,
                    isShrinkable() && !rows.gainsByCompression());
        }
    }

    private boolean isShrinkable() {
        return run.cluster.slice().isEmpty()
                && Planner.obstacle(table).isEmpty()
                && IndexMethods.unknownOf(run.store, table).isEmpty();
    }

    private static long toastPages(PageFiller chunks) {
        long leaves = Math.ceilDiv(chunks.rows(), CHUNKS_PER_LEAF);
        return chunks.pages() + 1 + leaves + (leaves > 1 ? Math.ceilDiv(leaves, DOWNLINKS_PER_PAGE) : 0);
    }

    private long bytesWithFreeSpaceMap(Fork main) {
        try (Fork map = run.store.open(main.relation(), ForkType.FREE_SPACE_MAP)) {
            return ((long) main.blocks() + map.blocks()) * Page.BYTES;
        }
    }

    private void measure(Index index, HeapSurvey rows, boolean deadByChance) {
        try (Fork fork = run.open(index.file(), index.pages())) {
            IndexReader reader = run.reader(table, index, fork).orElse(null);
            PackedIndex packed = PackedIndexes.of(
                    index.handler(),
                    fork,
                    new PackedIndex.Build(
                            rows.packed.rows(),
                            rows.packed.pages(),
                            rows::kept,
                            rows::newPlace,
                            index.options(),
                            operatorClasses.getOrDefault(index.oid(), ""),
                            run.cluster.control().version()));
            IndexTally tally = new IndexTally(packed);
            run.scan(List.of(run.counted(
                    fork,
                    0,
                    fork.blocks(),
                    () -> reader == null ? (_, _) -> false : tally.visitor(reader, rows.kept()))));
            Map<String, Number> figures =
                    reader == null ? Map.of("index_size", (long) fork.blocks() * Page.BYTES) : reader.figures();
            long pages = packed.pages(figures, reader == null ? rows.keptShare() : tally.keptShare());
            indexFigures.add(
                    new TableFigures.IndexFigures(index.qualifiedName(), index.method(), index.valid(), figures));
            indexSizes.add(new Bloat.IndexBloat(
                    index.qualifiedName(),
                    index.method(),
                    bytesWithFreeSpaceMap(fork),
                    pages * Page.BYTES,
                    packed.isRough() || deadByChance));
        }
    }

    private TableFigures figures(Fork heap, Fork map, HeapTally tally) {
        VisibilityBits visibility = new VisibilityBits(map);
        long allVisible = 0;
        long allFrozen = 0;
        for (int block = 0; block < heap.blocks(); block++) {
            int bits = visibility.of(block);
            allVisible += (bits & VisibilityPage.ALL_VISIBLE) == 0 ? 0 : 1;
            allFrozen += (bits & VisibilityPage.ALL_FROZEN) == 0 ? 0 : 1;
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
                indexFigures);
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
