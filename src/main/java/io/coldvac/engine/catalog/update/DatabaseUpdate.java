package io.coldvac.engine.catalog.update;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.DatabaseLayout;
import io.coldvac.engine.catalog.row.CatalogScan;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.relation.RelationFile;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Advances datfrozenxid and datminmxid, and works out the cluster's limits from every database's. For one use. */
final class DatabaseUpdate {
    private final Cluster cluster;
    private final Map<Integer, FrozenIds> oldestByDatabase;
    private final DatabaseLayout layout;
    private final FrozenIds next;
    private final Map<Integer, FrozenIds> stored = new TreeMap<>();

    /** {@code oldestByDatabase} has the minimum over pg_class of each database that was updated. */
    DatabaseUpdate(Cluster cluster, Map<Integer, FrozenIds> oldestByDatabase) {
        this.cluster = cluster;
        this.oldestByDatabase = oldestByDatabase;
        layout = DatabaseLayout.of(cluster.control().version());
        next = FrozenIds.next(cluster.control());
    }

    FrozenLimits apply(PageStore store, CatalogScan scan) {
        RelationFile pgDatabase = cluster.files().pgDatabase();
        FieldEdits edits = new FieldEdits(pgDatabase);
        scan.forEachRow(pgDatabase, row -> {
            if (layout.isHalfDropped(row)) {
                return;
            }
            FrozenIds frozen = new FrozenIds(row.i32(layout.frozenXid()), row.i32(layout.minMultiXact()));
            FrozenIds oldest = oldestByDatabase.get(row.i32(0));
            if (oldest != null) {
                frozen = justBelow(oldest, frozen);
                edits.set(row, layout.frozenXid(), frozen.xid());
                edits.set(row, layout.minMultiXact(), frozen.multiXact());
            }
            stored.put(row.i32(0), frozen);
        });
        edits.write(store);
        return limits();
    }

    /**
     * The server recomputes its limits and truncates pg_xact only when a VACUUM changes a row of pg_database. An exact
     * value would leave it nothing to change, so one id stays a step short: the xid, or else the multixact.
     */
    private FrozenIds justBelow(FrozenIds oldest, FrozenIds current) {
        FrozenIds advanced = current.advancedTo(new FrozenIds(Xids.minus(oldest.xid(), 1), oldest.multiXact()), next);
        if (Xids.precedes(advanced.xid(), oldest.xid())) {
            return advanced;
        }
        int multiXactBefore = oldest.multiXact() == 1 ? -1 : oldest.multiXact() - 1;
        return current.advancedTo(new FrozenIds(advanced.xid(), multiXactBefore), next);
    }

    private FrozenLimits limits() {
        FrozenLimits before = cluster.control().limits();
        if (stored.isEmpty()
                || stored.values().stream()
                        .anyMatch(ids -> ids.isAfter(next) || !Xids.isNormal(ids.xid()) || ids.multiXact() == 0)) {
            return before;
        }
        FrozenIds oldest = stored.values().stream().reduce(next, FrozenIds::min);
        boolean xidMoves = Xids.precedes(before.oldestXid(), oldest.xid());
        boolean multiXactMoves = Xids.multiXactPrecedes(before.oldestMultiXact(), oldest.multiXact());
        return new FrozenLimits(
                xidMoves ? oldest.xid() : before.oldestXid(),
                xidMoves ? databaseWhere(ids -> ids.xid() == oldest.xid()) : before.oldestXidDatabase(),
                multiXactMoves ? oldest.multiXact() : before.oldestMultiXact(),
                multiXactMoves
                        ? databaseWhere(ids -> ids.multiXact() == oldest.multiXact())
                        : before.oldestMultiXactDatabase());
    }

    private int databaseWhere(Predicate<FrozenIds> holdsTheLimit) {
        return stored.entrySet().stream()
                .filter(database -> holdsTheLimit.test(database.getValue()))
                .findFirst()
                .orElseThrow()
                .getKey();
    }
}
