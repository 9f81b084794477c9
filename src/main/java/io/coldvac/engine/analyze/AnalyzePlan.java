package io.coldvac.engine.analyze;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Parent;
import io.coldvac.engine.catalog.PlannerStatistics;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.server.Sql;
import io.coldvac.engine.server.SqlRun;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The chores for some tables, in the order in which they start: database by database, and the longest first. */
public final class AnalyzePlan {
    private static final String FOREIGN =
            "ANALYZE would read a foreign table below it, and so connect to another server.";

    private final Cluster cluster;
    private final List<Chore> first = new ArrayList<>();

    /** Analyzing the others changes these tables, which would leave them due again. */
    private final List<Chore> last = new ArrayList<>();

    /** Partitioned tables that are analyzed with one above them. */
    private final List<Chore> implied = new ArrayList<>();

    private final Map<Chore, String> withheld = new LinkedHashMap<>();
    private final Set<RelFileLocator> changedIndexes = new HashSet<>();

    public AnalyzePlan(Cluster cluster, List<Table> tables) {
        this.cluster = cluster;
        tables.stream()
                .filter(table -> !table.isToast() && !isPristine(table.database()))
                .sorted(Comparator.comparingInt(Table::pages).reversed())
                .collect(groupingBy(Table::database, LinkedHashMap::new, toList()))
                .forEach(this::add);
    }

    /** initdb has analyzed it. Autovacuum leaves it alone for as long as no session has been in it. */
    private static boolean isPristine(Database database) {
        return database.name().equals("template0") && !database.allowsConnections();
    }

    private void add(Database database, List<Table> tables) {
        Set<Integer> chosen = tables.stream().map(Table::oid).collect(toSet());
        List<Parent> parents = Parent.allIn(cluster, database);
        addPartitioned(database, parents, chosen);
        Set<Integer> reachForeignTables = parents.stream()
                .filter(Parent::reachesForeignTable)
                .map(Parent::oid)
                .collect(toSet());
        for (Table table : tables) {
            table.indexes()
                    .forEach(index -> Chore.of(database, index).ifPresent(chore -> {
                        first.add(chore);
                        changedIndexes.add(index.file().locator());
                    }));
        }
        for (Table table : tables) {
            Chore chore = Chore.of(table);
            if (reachForeignTables.contains(table.oid())) {
                withheld.put(chore, FOREIGN);
            } else if (table.oid() != PlannerStatistics.PG_STATISTIC) {
                (PlannerStatistics.areWrittenTo(table) ? last : first).add(chore);
            }
        }
    }

    private void addPartitioned(Database database, List<Parent> parents, Set<Integer> chosen) {
        List<Parent> whole =
                parents.stream().filter(parent -> isWhole(parent, chosen)).toList();
        // Before 18 there is no ONLY, and a statement goes on to all below its table.
        Set<Integer> reached = new HashSet<>();
        if (!cluster.control().version().has(Feature.MAINTENANCE_DESCENDS)) {
            whole.stream()
                    .filter(parent -> !parent.reachesForeignTable())
                    .forEach(parent -> reached.addAll(parent.descendants()));
        }
        for (Parent parent : whole) {
            if (parent.reachesForeignTable()) {
                withheld.put(chore(database, parent), FOREIGN);
            } else if (!reached.contains(parent.oid())) {
                first.add(chore(database, parent));
            } else {
                implied.add(chore(database, parent));
            }
        }
    }

    /** A partitioned table has no files, so it is part of a job when all its partitions are. */
    static boolean isWhole(Parent parent, Set<Integer> chosen) {
        return parent.partitioned() && !parent.heaps().isEmpty() && chosen.containsAll(parent.heaps());
    }

    static Chore chore(Database database, Parent parent) {
        return new Chore(Chore.Kind.STATISTICS, database, parent.oid(), parent.schema(), parent.name());
    }

    /** All that {@link #run} attempts. */
    public List<Chore> chores() {
        return Stream.concat(first.stream(), last.stream()).toList();
    }

    /** All that is either attempted or withheld, with or without a statement of its own. */
    public Stream<Chore> covered() {
        return Stream.of(first, last, implied, withheld.keySet()).flatMap(Collection::stream);
    }

    /** What must not be attempted, each with a sentence that says why. */
    public Map<Chore, String> withheld() {
        return withheld;
    }

    /** Returns the chores that failed, each with a sentence that says why. */
    public Map<Chore, String> run(SqlRun server, long workMemBytes) {
        Map<Chore, String> failed = new LinkedHashMap<>();
        if (chores().isEmpty()) {
            return failed;
        }
        Map<Sql, String> errors = server.run(cluster, List.of(sql(first), sql(last)), changedIndexes, workMemBytes);
        for (Chore chore : chores()) {
            String error = errors.get(chore.sql(cluster.control().version()));
            if (error != null) {
                failed.put(chore, Chore.explain(error));
            }
        }
        return failed;
    }

    private List<Sql> sql(List<Chore> chores) {
        return chores.stream()
                .map(chore -> chore.sql(cluster.control().version()))
                .toList();
    }
}
