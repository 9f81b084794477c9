package io.coldvac.engine.catalog.update;

import io.coldvac.engine.catalog.ClassLayout;
import io.coldvac.engine.catalog.ClassRow;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.row.CatalogRow;
import io.coldvac.engine.catalog.row.CatalogScan;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.relation.RelationFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gathers what a job learns about its relations, and writes it to pg_class and pg_database at the end. By then the
 * catalogs themselves may have been pruned, so their rows are found anew.
 */
public final class CatalogUpdate {
    private static final int SHARED = 0;

    private final Cluster cluster;
    private final ClassLayout layout;
    private final FrozenIds next;

    /** By database, then by relation. */
    private final Map<Integer, Map<Integer, Figures>> figures = new ConcurrentHashMap<>();

    private record Figures(int pages, float tuples, int allVisible, int allFrozen, FrozenIds frozen) {}

    public CatalogUpdate(Cluster cluster) {
        this.cluster = cluster;
        layout = ClassLayout.of(cluster.control().version());
        next = FrozenIds.next(cluster.control());
    }

    /** Call it once the table's changes are committed. An id of 0 leaves the stored one as it is. */
    public void table(
            Table table, int pages, float tuples, int allVisible, int allFrozen, int frozenXid, int minMultiXact) {
        FrozenIds frozen = new FrozenIds(frozenXid, minMultiXact);
        figuresOf(table).put(table.oid(), new Figures(pages, tuples, allVisible, allFrozen, frozen));
    }

    public void index(Table table, Index index, int pages, float tuples) {
        figuresOf(table).put(index.oid(), new Figures(pages, tuples, 0, 0, FrozenIds.NONE));
    }

    private Map<Integer, Figures> figuresOf(Table table) {
        // The database counts as part of the job even if only a shared catalog was reached through it.
        Map<Integer, Figures> own = figures.computeIfAbsent(table.database().oid(), _ -> new ConcurrentHashMap<>());
        return table.shared() ? figures.computeIfAbsent(SHARED, _ -> new ConcurrentHashMap<>()) : own;
    }

    /**
     * Commits pg_class and then pg_database, so that neither can become durable before what it vouches for.
     *
     * @return the cluster's limits after that, never older than the control file's
     */
    public FrozenLimits apply(PageStore store) {
        if (figures.isEmpty()) {
            return cluster.control().limits();
        }
        store.drain();
        CatalogScan scan = cluster.files().scan(store);
        Map<Integer, FrozenIds> oldestByDatabase = new HashMap<>();
        for (Database database : cluster.databases()) {
            if (figures.containsKey(database.oid())) {
                updateClasses(store, scan, database).ifPresent(oldest -> oldestByDatabase.put(database.oid(), oldest));
            } else if (figures.containsKey(SHARED)) {
                sharedEdits(scan, database).ifPresent(edits -> edits.write(store));
            }
        }
        return new DatabaseUpdate(cluster, oldestByDatabase).apply(store, scan);
    }

    /**
     * For a database outside the job. Its catalogs have not been checked, so its own limits stay as they are. If it is
     * damaged it keeps its older figures for the shared catalogs, which is safe and no reason to fail the job.
     */
    private Optional<FieldEdits> sharedEdits(CatalogScan scan, Database database) {
        try {
            RelationFile pgClass = cluster.files().pgClass(database);
            FieldEdits edits = new FieldEdits(pgClass);
            scan.forEachRow(pgClass, row -> update(edits, row, database));
            return Optional.of(edits);
        } catch (ColdvacException e) {
            if (e.code().kind() == ErrorCode.Kind.DAMAGED || e.code().kind() == ErrorCode.Kind.UNUSABLE) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Returns the database's oldest ids, or nothing if a row's lie in the future: then the server gives up too. */
    private Optional<FrozenIds> updateClasses(PageStore store, CatalogScan scan, Database database) {
        RelationFile pgClass = cluster.files().pgClass(database);
        FieldEdits edits = new FieldEdits(pgClass);
        Set<FrozenIds> stored = new HashSet<>();
        Map<FieldEdits.Place, FrozenIds> temporary = new HashMap<>();
        scan.forEachRow(pgClass, row -> {
            FrozenIds frozen = update(edits, row, database);
            if (ClassRow.holdsRows(row.u8(layout.kind()))) {
                if (row.u8(layout.persistence()) == 't') {
                    temporary.put(FieldEdits.Place.of(row), frozen);
                } else {
                    stored.add(frozen);
                }
            }
        });
        FrozenIds oldest =
                stored.stream().reduce(new FrozenIds(cluster.horizon().catalogXid(), next.multiXact()), FrozenIds::min);
        // The server deletes the files of temporary tables when it starts, so a leftover row vouches for nothing. Left
        // as it is, it would keep a cluster at the wraparound limit however well the rest is frozen.
        temporary.forEach((place, frozen) -> {
            FrozenIds advanced = frozen.advancedTo(oldest, next);
            if (!advanced.equals(frozen)) {
                edits.set(place, layout.frozenXid(), advanced.xid());
                edits.set(place, layout.minMultiXact(), advanced.multiXact());
            }
        });
        edits.write(store);
        return stored.stream().anyMatch(frozen -> frozen.isAfter(next)) ? Optional.empty() : Optional.of(oldest);
    }

    /** Returns the row's ids as they will be. */
    private FrozenIds update(FieldEdits edits, CatalogRow row, Database database) {
        layout.requireKnownColumns(row);
        FrozenIds before = new FrozenIds(row.i32(layout.frozenXid()), row.i32(layout.minMultiXact()));
        Figures found = figures.getOrDefault(row.bool(layout.shared()) ? SHARED : database.oid(), Map.of())
                .get(row.i32(0));
        if (found == null) {
            return before;
        }
        FrozenIds frozen = before.advancedTo(found.frozen(), next);
        edits.set(row, ClassLayout.PAGES, found.pages());
        edits.set(row, ClassLayout.TUPLES, Float.floatToRawIntBits(found.tuples()));
        edits.set(row, ClassLayout.ALL_VISIBLE, found.allVisible());
        if (layout.hasAllFrozen()) {
            edits.set(row, ClassLayout.ALL_FROZEN, found.allFrozen());
        }
        edits.set(row, layout.frozenXid(), frozen.xid());
        edits.set(row, layout.minMultiXact(), frozen.multiXact());
        return frozen;
    }
}
