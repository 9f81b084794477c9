package io.coldvac.engine.analyze;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Parent;
import io.coldvac.engine.catalog.PlannerStatistics;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.index.brin.BrinReader;
import io.coldvac.engine.index.gin.GinMeta;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.work.WorkControl;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The chores that the files show to be due. It reads pg_statistic, and a page or a few of each GIN and BRIN index. */
public final class Backlog {
    /** The same gain for which a shrink rewrites an index. */
    private static final double REBUILD_SHARE = 0.1;

    private final Cluster cluster;
    private final PageStore store;
    private final boolean shrinking;
    private final List<Chore> chores = new ArrayList<>();

    private Backlog(Cluster cluster, PageStore store, boolean shrinking) {
        this.cluster = cluster;
        this.store = store;
        this.shrinking = shrinking;
    }

    /**
     * Only tables with rows count: an empty one gets no statistics, however often it is analyzed.
     *
     * @param shrinking whether the job was to give disk space back
     */
    public static List<Chore> of(
            Storage storage,
            ClusterLocation location,
            List<Table> tables,
            Predicate<Table> hasRows,
            boolean shrinking) {
        Map<Database, List<Table>> byDatabase = tables.stream()
                .filter(table -> !table.isToast()
                        && !table.isSystemCatalog()
                        && !table.schema().equals("information_schema"))
                .collect(groupingBy(Table::database, LinkedHashMap::new, toList()));
        if (byDatabase.values().stream().flatMap(List::stream).noneMatch(hasRows)) {
            return List.of();
        }
        // A job's own view of the cluster ends before the pages that it wrote.
        Cluster cluster = Admission.open(storage, location);
        try (PageStore store = PageStore.readOnly(storage, cluster.control(), ScanOptions.DEFAULT, new WorkControl())) {
            Backlog backlog = new Backlog(cluster, store, shrinking);
            byDatabase.forEach((database, own) -> {
                List<Table> filled = own.stream().filter(hasRows).toList();
                if (!filled.isEmpty() && cluster.slice().isEmpty()) {
                    backlog.addStatistics(database, own, filled);
                }
                filled.forEach(table -> table.indexes().forEach(index -> backlog.addIfDue(table, index)));
            });
            return backlog.chores;
        }
    }

    private void addStatistics(Database database, List<Table> tables, List<Table> filled) {
        Set<Integer> analyzed = PlannerStatistics.relationsIn(cluster, database);
        Set<Integer> chosen = tables.stream().map(Table::oid).collect(toSet());
        Set<Integer> withRows = filled.stream().map(Table::oid).collect(toSet());
        Parent.allIn(cluster, database).stream()
                .filter(parent -> AnalyzePlan.isWhole(parent, chosen) && !analyzed.contains(parent.oid()))
                .filter(parent -> !Collections.disjoint(withRows, parent.heaps()))
                .forEach(parent -> chores.add(AnalyzePlan.chore(database, parent)));
        filled.stream().filter(table -> !analyzed.contains(table.oid())).forEach(table -> chores.add(Chore.of(table)));
    }

    private void addIfDue(Table table, Index index) {
        Chore.of(table.database(), index).ifPresent(chore -> {
            try (Fork fork = store.open(index.file(), ForkType.MAIN);
                    Fork heap = store.open(table.file(), ForkType.MAIN)) {
                boolean gin = chore.kind() == Chore.Kind.PENDING_LIST;
                if (gin && shrinking && GinMeta.pendingShare(fork) > REBUILD_SHARE) {
                    chores.add(chore.asRebuild());
                } else if (gin ? GinMeta.hasPendingList(fork) : BrinReader.lacksSummary(fork, heap.blocks())) {
                    chores.add(chore);
                }
            }
        });
    }
}
