package io.coldvac.engine.wal;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.TableRef;
import io.coldvac.engine.wal.record.EncodedRecord;
import io.coldvac.engine.wal.record.RecordType;
import java.util.HashSet;
import java.util.Set;
import java.util.function.ToIntFunction;

/**
 * Logs what a standby needs to keep its readers right while full-page images replace the pages under them.
 *
 * <ul>
 *   <li>A snapshot that could still see a removed row must be cancelled. No transaction commits during a job, so one
 *       conflict for each database and horizon settles that.
 *   <li>A scan must not see a page's tuples move, or an index half restructured. So a table is locked while its pages
 *       are replayed.
 *   <li>A lock on a catalog would stop every session. Catalog pages are therefore logged in records that wait for the
 *       one page to be unpinned, and only a truncation takes the lock, for that one record, as the server's does.
 *   <li>Sessions cache rows of pg_class. They would plan with the old figures, and write them back after a promotion,
 *       so an update in place is followed by an invalidation.
 * </ul>
 */
final class StandbyGuard {
    /**
     * Locks of finished tables are released in groups, because logical decoding saves its state at each release. A
     * group must fit a standby's lock table, and must replay in a moment.
     */
    private static final int RELEASE_AFTER_TABLES = 32;

    private static final int RELEASE_AFTER_BYTES = 1 << 20;

    private static final int FLUSH_CATALOG = 0xFF;
    private static final int FLUSH_RELATIONS = 0xFE;

    private final ControlFile control;
    private final WalStream stream;
    private final LockTransaction transaction;
    private final ToIntFunction<TableRef> horizon;
    private final Set<Conflict> conflicts = new HashSet<>();
    private final Set<TableRef> locked = new HashSet<>();
    private int finishedTables;
    private long firstFinishedAt;

    private record Conflict(int database, int horizon, boolean decoded) {}

    StandbyGuard(ControlFile control, WalStream stream, LockTransaction transaction, ToIntFunction<TableRef> horizon) {
        this.control = control;
        this.stream = stream;
        this.transaction = transaction;
        this.horizon = horizon;
    }

    /** Whether each of the batch's pages must be replayed under a cleanup lock, for want of a lock on the table. */
    static boolean needsCleanupLocks(Batch batch) {
        TableRef table = batch.relation().table();
        return table.catalog() && !table.inPlace() && batch.forkType() == ForkType.MAIN;
    }

    /** Logs what must come before a batch of pages or a truncation. */
    void before(Batch batch) {
        if (finishedTables >= RELEASE_AFTER_TABLES
                || (finishedTables > 0 && stream.position().end() - firstFinishedAt >= RELEASE_AFTER_BYTES)) {
            // Tables that are still at work are locked again by their next batch.
            releaseAll();
        }
        TableRef table = batch.relation().table();
        if (table.inPlace() || batch.forkType() == ForkType.FREE_SPACE_MAP) {
            return;
        }
        cancelOldSnapshots(table, batch.relation().locator());
        boolean needsLock = table.catalog() ? batch.kind() == Batch.Kind.TRUNCATE : batch.forkType() == ForkType.MAIN;
        if (needsLock && locked.add(table)) {
            transaction.lock(table);
        }
    }

    /** Logs what must follow a batch of pages or a truncation. */
    void after(Batch batch) {
        TableRef table = batch.relation().table();
        if (table.inPlace()) {
            invalidateCaches(batch.relation());
        } else if (table.catalog() && batch.kind() == Batch.Kind.TRUNCATE) {
            releaseAll();
        }
    }

    void endOfTable(TableRef table) {
        if (locked.contains(table) && finishedTables++ == 0) {
            firstFinishedAt = stream.position().end();
        }
    }

    /** The reuse of a btree page is the one record that raises a conflict and changes nothing. */
    private void cancelOldSnapshots(TableRef table, RelFileLocator locator) {
        Conflict conflict = new Conflict(locator.database(), horizon.applyAsInt(table), table.decoded());
        if (!conflicts.add(conflict)) {
            return;
        }
        long newestRemoved = Xids.widen(Xids.minus(conflict.horizon(), 1), control.nextFullXid());
        // Only a new cluster's first id has nothing before it.
        if (newestRemoved < 0) {
            return;
        }
        stream.append(RecordType.BTREE_REUSE_PAGE, data -> {
            EncodedRecord.putLocator(data, locator).putInt(0).putLong(newestRemoved);
            if (control.version().has(Feature.DECODING_ON_STANDBY)) {
                // This also invalidates a standby's logical slots that still need the rows.
                data.put((byte) (conflict.decoded() ? 1 : 0));
            }
        });
    }

    /** Which rows changed is not known here, so all that is cached from this catalog goes, and every relation. */
    private void invalidateCaches(RelationFile catalog) {
        int database = catalog.table().database();
        stream.append(RecordType.INVALIDATIONS, data -> {
            // The 1 removes the database's pg_internal.init; two messages of 16 bytes follow.
            data.putInt(database)
                    .putInt(catalog.locator().tablespace())
                    .putInt(1)
                    .putInt(2);
            data.putInt(FLUSH_CATALOG)
                    .putInt(database)
                    .putInt(catalog.table().oid())
                    .putInt(0);
            data.putInt(FLUSH_RELATIONS).putInt(database).putLong(0);
        });
    }

    private void releaseAll() {
        transaction.releaseAll();
        locked.clear();
        finishedTables = 0;
    }
}
