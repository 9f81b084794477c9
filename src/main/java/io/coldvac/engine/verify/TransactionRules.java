package io.coldvac.engine.verify;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.check.RowStatus;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;

/**
 * Checks a tuple's transaction ids against its table's bounds, and its hint bits against pg_xact. An id before
 * relfrozenxid may lose its status at any time, and makes PostgreSQL's own VACUUM fail. For one thread.
 */
final class TransactionRules {
    private static final int MULTI_AND_COMMITTED = HeapTuple.XMAX_IS_MULTI | HeapTuple.XMAX_COMMITTED;

    private final RowStatus rows;
    private final Table table;
    private final int nextXid;
    private final int nextMultiXact;

    TransactionRules(RowStatus rows, Table table, ControlFile control) {
        this.rows = rows;
        this.table = table;
        this.nextXid = control.nextXid();
        this.nextMultiXact = control.nextMultiXact();
    }

    void check(Page page, int item, int at) throws Violation {
        int infomask = HeapTuple.infomask(page, at);
        if (!RowStatus.isFrozen(infomask)) {
            int xmin = HeapTuple.xmin(page, at);
            checkBounds(item, "xmin", xmin);
            // Before 9.0 a third transaction decided the fate of a moved tuple.
            if ((infomask & HeapTuple.XMIN_FROZEN) != 0 && (infomask & HeapTuple.MOVED) == 0 && Xids.isNormal(xmin)) {
                checkHint(item, "xmin", xmin, (infomask & HeapTuple.XMIN_COMMITTED) != 0);
            }
        }
        int xmax = HeapTuple.xmax(page, at);
        if ((infomask & MULTI_AND_COMMITTED) == MULTI_AND_COMMITTED) {
            throw broken(item, "has a multixact for xmax that is marked as committed");
        } else if ((infomask & HeapTuple.XMAX_IS_MULTI) != 0) {
            checkMultiXact(page, item, at);
        } else {
            checkBounds(item, "xmax", xmax);
            if ((infomask & HeapTuple.XMAX_COMMITTED) != 0 && rows.updater(page, at) != Xids.INVALID) {
                checkHint(item, "xmax", xmax, true);
            }
        }
    }

    private void checkMultiXact(Page page, int item, int at) throws Violation {
        int multiXact = HeapTuple.xmax(page, at);
        int infomask = HeapTuple.infomask(page, at);
        if (multiXact == 0 || HeapTuple.isUpgradedLock(infomask)) {
            return;
        }
        if (!Xids.multiXactPrecedes(multiXact, nextMultiXact)) {
            throw broken(
                    item,
                    "has multixact " + Xids.toString(multiXact) + ", but the next one is "
                            + Xids.toString(nextMultiXact));
        }
        int oldest = table.minMultiXact();
        if (oldest != 0
                && !Xids.multiXactPrecedes(nextMultiXact, oldest)
                && Xids.multiXactPrecedes(multiXact, oldest)) {
            throw broken(
                    item,
                    "has multixact " + Xids.toString(multiXact) + ", which is before relminmxid "
                            + Xids.toString(oldest));
        }
        checkBounds(item, "updater", rows.updater(page, at));
    }

    private void checkBounds(int item, String field, int xid) throws Violation {
        if (!Xids.isNormal(xid)) {
            return;
        }
        if (!Xids.precedes(xid, nextXid)) {
            throw broken(
                    item,
                    "has " + field + " " + Xids.toString(xid) + ", but the next transaction is "
                            + Xids.toString(nextXid));
        }
        // A relfrozenxid in the future is reported once, for the table.
        if (!Xids.precedes(nextXid, table.frozenXid()) && Xids.precedes(xid, table.frozenXid())) {
            throw broken(
                    item,
                    "has " + field + " " + Xids.toString(xid) + ", which is before relfrozenxid "
                            + Xids.toString(table.frozenXid()));
        }
    }

    private void checkHint(int item, String field, int xid, boolean committed) throws Violation {
        if (rows.isCommitted(xid) != committed) {
            throw broken(
                    item,
                    "is marked as if " + field + " " + Xids.toString(xid) + " had "
                            + (committed ? "committed" : "aborted") + ", but pg_xact says otherwise");
        }
    }

    private static Violation broken(int item, String what) {
        return new Violation(Finding.Type.TRANSACTION_ID, item, what);
    }
}
