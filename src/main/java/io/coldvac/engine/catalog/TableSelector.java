package io.coldvac.engine.catalog;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.name.SqlName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a request's database and table names into a {@link Selection}, as VACUUM would. For one use. */
final class TableSelector {
    private static final int MAX_ORPHANS_NAMED = 3;

    private final Cluster cluster;
    private final boolean processToast;
    private final Set<Long> seen = new HashSet<>();
    private final Map<Integer, NameLookup> lookups = new HashMap<>();
    private final List<Table> tables = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<String> orphans = new ArrayList<>();
    private final List<ColdvacException> failures = new ArrayList<>();

    private record Match(DatabaseCatalog catalog, ClassRow row) {}

    TableSelector(Cluster cluster, boolean processToast) {
        this.cluster = cluster;
        this.processToast = processToast;
    }

    Selection select(@Nullable Database database, List<String> names) {
        if (!names.isEmpty()) {
            List<Database> searched = database == null ? cluster.databases() : List.of(database);
            names.stream().map(SqlName::parse).forEach(name -> addNamed(find(narrow(searched, name), name)));
        } else if (database != null) {
            addAll(cluster.catalog(database));
        } else {
            addEveryDatabase();
        }
        if (!orphans.isEmpty()) {
            warnings.add(orphansSkipped());
        }
        return new Selection(tables, warnings, failures);
    }

    private String orphansSkipped() {
        int named = Math.min(MAX_ORPHANS_NAMED, orphans.size());
        return "Skipped " + orphans.size() + (orphans.size() == 1 ? " temporary table" : " temporary tables")
                + " that a crash left behind: " + String.join(", ", orphans.subList(0, named))
                + (orphans.size() > named ? " and " + (orphans.size() - named) + " more" : "")
                + ". Such tables have no rows, and autovacuum will drop them.";
    }

    private void addEveryDatabase() {
        for (Database database : cluster.databases()) {
            try {
                addAll(cluster.catalog(database));
            } catch (ColdvacException e) {
                failures.add(e);
            }
        }
        warnings.addAll(cluster.skippedDatabases());
    }

    private void addAll(DatabaseCatalog catalog) {
        for (ClassRow row : catalog.relations()) {
            if (row.holdsRows() && !catalog.isOwnedToast(row) && (processToast || row.kind() != 't')) {
                add(catalog, row);
            }
        }
    }

    private List<Database> narrow(List<Database> searched, SqlName name) {
        String own = name.database();
        if (own == null) {
            return searched;
        }
        Database database = cluster.database(own);
        if (!searched.contains(database)) {
            throw new ColdvacException(
                    ErrorCode.INVALID_NAME,
                    name + " is not in database " + searched.getFirst().name()
                            + ", which the request names. Leave out one of the two.");
        }
        return List.of(database);
    }

    private Match find(List<Database> databases, SqlName name) {
        List<Match> matches = new ArrayList<>();
        for (Database database : databases) {
            NameLookup lookup = lookups.computeIfAbsent(database.oid(), _ -> new NameLookup(cluster.catalog(database)));
            lookup.find(name).ifPresent(row -> matches.add(new Match(lookup.catalog(), row)));
        }
        if (matches.isEmpty()) {
            throw notFound(databases, name);
        }
        // What initdb or a DBA put into the templates is in every database, and is seldom meant there.
        List<Match> likely = matches.stream()
                .filter(match -> !match.catalog().database().name().matches("template[01]"))
                .toList();
        List<Match> candidates = likely.isEmpty() ? matches : likely;
        if (candidates.size() > 1 && !candidates.getFirst().row().shared()) {
            List<String> places = candidates.stream()
                    .map(match -> match.catalog().database().name())
                    .toList();
            throw new ColdvacException(
                    ErrorCode.AMBIGUOUS_NAME,
                    name + " is in several databases (" + String.join(", ", places) + "). Name the database too.");
        }
        return candidates.getFirst();
    }

    private ColdvacException notFound(List<Database> databases, SqlName name) {
        String advice = databases.stream()
                .flatMap(database -> Objects.requireNonNull(lookups.get(database.oid())).suggest(name).stream())
                .findFirst()
                .map(nearest -> "Did you mean " + nearest + "?")
                .orElse("Check the database, and put a name with capitals in double quotes.");
        String place =
                databases.size() == 1 ? "database " + databases.getFirst().name() : "any database";
        return new ColdvacException(
                ErrorCode.TABLE_NOT_FOUND, "There is no table " + name + " in " + place + ". " + advice);
    }

    private void addNamed(Match match) {
        DatabaseCatalog catalog = match.catalog();
        ClassRow named = match.row();
        if (!named.holdsRows() && named.kind() != 'p') {
            throw notATable(catalog, named);
        }
        if (named.holdsRows() && !cluster.holdsFilesOf(named.oid())) {
            throw new ColdvacException(
                    ErrorCode.TABLE_NOT_FOUND,
                    catalog.qualifiedName(named) + " is not part of this slice. Make a slice of that table.");
        }
        // From PostgreSQL 18 on, VACUUM takes inheritance children as well as partitions.
        boolean descend = named.kind() == 'p' || cluster.control().version().has(Feature.MAINTENANCE_DESCENDS);
        Set<Integer> reached = new HashSet<>(Set.of(named.oid()));
        Deque<ClassRow> pending = new ArrayDeque<>(List.of(named));
        while (!pending.isEmpty()) {
            ClassRow row = pending.removeFirst();
            if (row.holdsRows()) {
                add(catalog, row);
            } else if (row.kind() == 'f') {
                warnings.add(skipped(catalog, row) + "it is a foreign table.");
            }
            if (descend) {
                catalog.children(row).stream()
                        .filter(child -> reached.add(child.oid()))
                        .forEach(pending::addLast);
            }
        }
    }

    private void add(DatabaseCatalog catalog, ClassRow row) {
        long database = row.shared() ? 0 : catalog.database().oid();
        if (!cluster.holdsFilesOf(row.oid()) || !seen.add(database << 32 | Integer.toUnsignedLong(row.oid()))) {
            return;
        }
        if (row.isTemporary()) {
            orphans.add(place(catalog, row));
            return;
        }
        AccessMethod method = catalog.method(row);
        if (method.isHeap()) {
            tables.add(catalog.table(row));
        } else {
            warnings.add(skipped(catalog, row) + "its table access method, " + method.name()
                    + ", is not heap. It holds datfrozenxid back until the server vacuums it.");
        }
        if (processToast) {
            catalog.toastOf(row).ifPresent(toast -> add(catalog, toast));
        }
    }

    private static String skipped(DatabaseCatalog catalog, ClassRow row) {
        return "Skipped " + place(catalog, row) + ": ";
    }

    private static String place(DatabaseCatalog catalog, ClassRow row) {
        return catalog.qualifiedName(row) + " in database " + catalog.database().name();
    }

    private static ColdvacException notATable(DatabaseCatalog catalog, ClassRow row) {
        String what = switch (row.kind()) {
            case 'i', 'I' -> "an index";
            case 'v' -> "a view";
            case 'S' -> "a sequence";
            case 'f' -> "a foreign table";
            default -> "a type";
        };
        String advice = catalog.tableOf(row)
                .map(table -> "Name its table, " + catalog.qualifiedName(table) + ".")
                .orElse("Name a table or a materialized view.");
        return new ColdvacException(
                ErrorCode.NOT_A_TABLE, catalog.qualifiedName(row) + " is " + what + ", not a table. " + advice);
    }
}
