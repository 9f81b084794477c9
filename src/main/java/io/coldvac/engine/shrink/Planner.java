package io.coldvac.engine.shrink;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.heap.Cutoffs;
import io.coldvac.engine.heap.LiveRows;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.shrink.plan.CompressedColumns;
import io.coldvac.engine.shrink.plan.Definitions;
import io.coldvac.engine.shrink.plan.IndexPlan;
import io.coldvac.engine.shrink.plan.RowMap;
import io.coldvac.engine.shrink.plan.RowSurvey;
import io.coldvac.engine.shrink.plan.ShrinkPlan;
import io.coldvac.engine.shrink.plan.ShrinkProgress;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.work.Workers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans the shrinks of one job. It reads every page of a table and its indexes, and changes none of them. */
public final class Planner {
    /** All that initdb makes has a lower OID. */
    private static final int FIRST_USER_OID = 16_384;

    private final Cluster cluster;

    /** By database. */
    private final Map<Integer, Definitions> definitions = new HashMap<>();

    /**
     * One table's open main forks, with the indexes in their order, and how it is to be judged.
     *
     * @param owner the plan of the table that this TOAST table belongs to, if that has been carried out or needs no move
     */
    public record Subject(
            Table table,
            Fork heap,
            List<Fork> indexes,
            Cutoffs cutoffs,
            int maxHelpers,
            @Nullable ShrinkPlan owner) {}

    /** Reads the catalogs, so the job must not have begun to change them. */
    public Planner(Cluster cluster, List<Table> tables) {
        this.cluster = cluster;
        tables.stream()
                .collect(Collectors.groupingBy(Table::database))
                .forEach((database, own) -> definitions.put(database.oid(), new Definitions(cluster, database, own)));
    }

    /** A low OID alone does not tell, since single-user mode hands those out too. */
    public static boolean isSystemTable(Table table) {
        return Integer.compareUnsigned(table.oid(), FIRST_USER_OID) < 0
                && (table.isSystemCatalog() || table.isToast() || table.schema().equals("information_schema"));
    }

    /** Why the catalogs alone rule a shrink out, as a clause. */
    public static Optional<String> obstacle(Table table) {
        if (isSystemTable(table)) {
            return Optional.of("it is a system catalog");
        }
        if (table.file().table().decoded()) {
            return Optional.of("it is a user_catalog_table, whose rows logical decoding finds by their place");
        }
        String unknown = table.indexes().stream()
                .filter(index -> IndexPlan.rewriteOf(index.handler()).isEmpty())
                .map(index -> index.qualifiedName() + " (" + index.method() + ")")
                .collect(Collectors.joining(", "));
        return unknown.isEmpty() ? Optional.empty() : Optional.of("coldvac cannot rewrite the index " + unknown);
    }

    /** For a table without an {@link #obstacle}. Empty if the horizon holds some of its rows back. */
    public Optional<ShrinkPlan> plan(
            PageStore store, WorkControl control, Subject subject, EarlyIndexes early, ShrinkProgress progress) {
        Table table = subject.table();
        Definitions defined = requireNonNull(definitions.get(table.database().oid()));
        List<Column> all = defined.columnsOf(table.oid());
        CompressedColumns compressed = new CompressedColumns(all);
        List<Column> toStrip = all.stream().anyMatch(Column::dropped) ? all : List.of();
        IntPredicate wantedValues =
                subject.owner() == null ? null : subject.owner().survey().toastValues();
        RowSurvey survey = new RowSurvey(
                subject.heap(),
                () -> new LiveRows(subject.cutoffs(), cluster.transactions().reader()),
                toStrip,
                wantedValues,
                table.indexes().stream().anyMatch(defined::mayCompress) ? compressed : null);
        int fillfactor = Math.clamp(table.integerOption("fillfactor", 100), 10, 100);
        progress.enter(ShrinkProgress.Step.SCANNING_HEAP);
        return survey.run(store, fillfactor, subject.maxHelpers(), progress::scanned)
                .map(map -> {
                    List<IndexPlan> indexes = table.indexes().stream()
                            .map(index ->
                                    new IndexPlan(index.file(), index.handler(), defined.shapeOf(index, compressed)))
                            .toList();
                    progress.enter(ShrinkProgress.Step.MEASURING_INDEXES);
                    progress.indexPasses(early.begin(map, subject.indexes()) ? 1 : 2);
                    return new ShrinkPlan(
                            table,
                            map,
                            survey,
                            toStrip,
                            indexes,
                            measure(control, subject, indexes, map, early, progress));
                });
    }

    /** The largest index starts first, or it would end long after the others. */
    private static List<ShrinkPlan.IndexSize> measure(
            WorkControl control,
            Subject subject,
            List<IndexPlan> indexes,
            RowMap map,
            EarlyIndexes early,
            ShrinkProgress progress) {
        List<Integer> order = IntStream.range(0, indexes.size())
                .boxed()
                .sorted(Comparator.comparingInt(
                        number -> -subject.indexes().get(number).blocks()))
                .toList();
        ShrinkPlan.IndexSize[] sizes = new ShrinkPlan.IndexSize[indexes.size()];
        Workers.run(control, subject.maxHelpers(), order.size(), turn -> {
            int number = order.get(turn);
            Index index = subject.table().indexes().get(number);
            Fork old = subject.indexes().get(number);
            try (NewFork target = early.targetFor(old, control)) {
                RewriteStats stats = indexes.get(number).rewrite(old, map, target, blocks -> {
                    control.checkCancelled();
                    progress.indexed(number, blocks);
                });
                boolean holdsTids =
                        IndexMethods.byHandler(index.handler()).orElseThrow().holdsTids();
                sizes[number] = new ShrinkPlan.IndexSize(index, holdsTids, old.blocks(), stats);
            }
        });
        return List.of(sizes);
    }
}
