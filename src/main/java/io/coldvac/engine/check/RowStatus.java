package io.coldvac.engine.check;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.xact.TransactionStatus;

/** Reads what became of the transactions in a tuple's header. None is running, so each committed or did not. */
public final class RowStatus {
    private final TransactionStatus.Reader transactions;
    private final int nextXid;

    /** For one thread. */
    public RowStatus(Cluster cluster) {
        this.transactions = cluster.transactions().reader();
        this.nextXid = cluster.control().nextXid();
    }

    public static boolean isFrozen(int infomask) {
        return (infomask & HeapTuple.XMIN_FROZEN) == HeapTuple.XMIN_FROZEN;
    }

    public boolean wasInserted(Page page, int at) {
        int infomask = HeapTuple.infomask(page, at);
        if ((infomask & HeapTuple.XMIN_FROZEN) != 0) {
            return (infomask & HeapTuple.XMIN_COMMITTED) != 0;
        }
        return isCommitted(HeapTuple.xmin(page, at));
    }

    /** The transaction that deleted or updated the tuple and committed, or {@link Xids#INVALID}. */
    public int deleter(Page page, int at) {
        int updater = updater(page, at);
        boolean hinted = (HeapTuple.infomask(page, at) & HeapTuple.XMAX_COMMITTED) != 0;
        return (hinted || isCommitted(updater)) ? updater : Xids.INVALID;
    }

    /** The transaction that deleted or updated the tuple, unless it is already known not to have committed. */
    public int updater(Page page, int at) {
        int infomask = HeapTuple.infomask(page, at);
        if ((infomask & HeapTuple.XMAX_INVALID) != 0 || HeapTuple.isLockOnly(infomask)) {
            return Xids.INVALID;
        }
        int xmax = HeapTuple.xmax(page, at);
        return (infomask & HeapTuple.XMAX_IS_MULTI) != 0 ? transactions.updater(xmax) : xmax;
    }

    public boolean isCommitted(int xid) {
        if (!Xids.isNormal(xid)) {
            return xid != Xids.INVALID;
        }
        if (!Xids.precedes(xid, nextXid)) {
            throw new CorruptPageException("transaction " + Xids.toString(xid) + " lies in the future");
        }
        return transactions.isCommitted(xid);
    }
}
