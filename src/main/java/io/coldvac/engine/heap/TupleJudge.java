package io.coldvac.engine.heap;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.xact.TransactionStatus;

/**
 * Decides a tuple's fate from its header. Tuples written by one transaction have the same header, so verdicts are
 * remembered, and the usual tuple costs one lookup. One instance serves one thread.
 *
 * <pre>verdict: 16 bits of flags | the infomask that it should have | the age of its xmin, if that is not frozen</pre>
 */
final class TupleJudge {
    /** No snapshot can see it. */
    static final int DEAD = 1;

    /** Deleted, but the horizon keeps it. */
    static final int RECENTLY_DEAD = 1 << 1;

    /** Its inserter is not yet behind the horizon. */
    static final int TOO_NEW = 1 << 2;

    static final int HEAP_ONLY = 1 << 3;

    /** It has a successor on the page, made by a transaction that committed. */
    static final int HOT_UPDATED = 1 << 4;

    /** Its header changes even if the page is not frozen. */
    static final int REWRITE = 1 << 5;

    static final int CLEAR_XMAX = 1 << 6;

    /** Its xmax is a multixact, to be replaced by the member that deleted it. */
    static final int RESOLVE_XMAX = 1 << 7;

    static final int FREEZABLE = 1 << 8;
    static final int MUST_FREEZE = 1 << 9;

    /** It loses the marks of a VACUUM FULL from before PostgreSQL 9.0. */
    static final int CLEAR_MOVED = 1 << 10;

    private static final int MEMO_BITS = 7;
    private static final long MEMO_IN_USE = 1L << 62;

    private final Cutoffs cutoffs;
    private final TransactionStatus.Reader transactions;

    /** Four longs for each entry: xmin and xmax, the masks, the verdict, and one unused. */
    private final long[] memo = new long[4 << MEMO_BITS];

    TupleJudge(Cutoffs cutoffs, TransactionStatus.Reader transactions) {
        this.cutoffs = cutoffs;
        this.transactions = transactions;
    }

    static int infomask(long verdict) {
        return (int) verdict >>> 16;
    }

    static int xminAge(long verdict) {
        return (int) (verdict >>> 32);
    }

    /** The last two arguments are the tuple's own, which the caller has read. */
    long verdict(Page page, int at, long xids, long headerMasks) {
        long masks = headerMasks | MEMO_IN_USE;
        int slot = (int) (((xids + (masks << 1)) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - MEMO_BITS)) << 2;
        long[] entries = memo;
        if (entries[slot] != xids || entries[slot + 1] != masks) {
            entries[slot + 2] = judge(page, at);
            entries[slot] = xids;
            entries[slot + 1] = masks;
        }
        return entries[slot + 2];
    }

    private long judge(Page page, int at) {
        int dataOffset = HeapTuple.dataOffset(page, at);
        if (dataOffset < HeapTuple.HEADER_BYTES || dataOffset != Bytes.align(dataOffset)) {
            throw new CorruptPageException("the tuple at byte " + at + " has an impossible header length");
        }
        int infomask = HeapTuple.infomask(page, at);
        int infomask2 = HeapTuple.infomask2(page, at);
        int xmin = HeapTuple.xmin(page, at);
        int flags = (infomask2 & HeapTuple.HEAP_ONLY) != 0 ? HEAP_ONLY : 0;
        boolean frozen = (infomask & HeapTuple.XMIN_FROZEN) == HeapTuple.XMIN_FROZEN;
        if (!frozen && !wasInserted(xmin, infomask)) {
            return flags | DEAD;
        }
        int wanted = (infomask | HeapTuple.XMIN_COMMITTED) & ~HeapTuple.MOVED;
        int xmax = HeapTuple.xmax(page, at);
        int deleter = committedDeleter(xmax, infomask);
        if (deleter != Xids.INVALID) {
            flags |= (infomask2 & HeapTuple.HOT_UPDATED) != 0 ? HOT_UPDATED : 0;
            if (!Xids.isNormal(deleter) || age(deleter) > cutoffs.horizonAge()) {
                return flags | DEAD;
            }
            boolean multi = (infomask & HeapTuple.XMAX_IS_MULTI) != 0;
            flags |= multi ? RECENTLY_DEAD | RESOLVE_XMAX : RECENTLY_DEAD;
            wanted = (multi ? wanted & ~HeapTuple.XMAX_BITS : wanted) | HeapTuple.XMAX_COMMITTED;
        } else if (xmax != Xids.INVALID || (infomask & HeapTuple.XMAX_INVALID) == 0) {
            flags |= CLEAR_XMAX | REWRITE;
            wanted = (wanted & ~HeapTuple.XMAX_BITS) | HeapTuple.XMAX_INVALID;
        }
        flags |= wanted != infomask ? REWRITE : 0;
        flags |= (infomask & HeapTuple.MOVED) != 0 ? CLEAR_MOVED : 0;
        int age = (frozen || !Xids.isNormal(xmin)) ? 0 : age(xmin);
        if (age > 0) {
            flags |= age > cutoffs.horizonAge() ? FREEZABLE : TOO_NEW;
            flags |= age > cutoffs.freezeAge() ? MUST_FREEZE : 0;
        }
        return flags | (long) wanted << 16 | (long) age << 32;
    }

    private boolean wasInserted(int xmin, int infomask) {
        boolean hintedCommitted = (infomask & HeapTuple.XMIN_COMMITTED) != 0;
        boolean hintedAborted = (infomask & HeapTuple.XMIN_INVALID) != 0;
        if ((infomask & HeapTuple.MOVED) != 0) {
            if (!hintedCommitted && !hintedAborted) {
                throw new CorruptPageException(
                        "a tuple was moved by a VACUUM FULL from before PostgreSQL 9.0, and only the server can judge it");
            }
            return hintedCommitted;
        }
        // A withdrawn speculative insert has no inserter at all.
        if (xmin == Xids.INVALID) {
            return false;
        }
        boolean committed = isCommitted("xmin", xmin);
        if (committed ? hintedAborted : hintedCommitted) {
            throw contradiction("xmin", xmin);
        }
        return committed;
    }

    /** The transaction that deleted or updated the tuple, or none if it aborted or only locked. */
    int committedDeleter(int xmax, int infomask) {
        if (xmax == Xids.INVALID || (infomask & HeapTuple.XMAX_INVALID) != 0 || HeapTuple.isLockOnly(infomask)) {
            return Xids.INVALID;
        }
        if ((infomask & HeapTuple.XMAX_IS_MULTI) != 0) {
            int age = Xids.age(xmax, cutoffs.nextMultiXact());
            if (age <= 0 || age > cutoffs.oldestMultiXactAge()) {
                throw new CorruptPageException(
                        "multixact " + Xids.toString(xmax) + " is in the future or older than the table's relminmxid");
            }
            int updater = transactions.updater(xmax);
            return (updater != Xids.INVALID && isCommitted("the updater", updater)) ? updater : Xids.INVALID;
        }
        boolean committed = isCommitted("xmax", xmax);
        if (!committed && (infomask & HeapTuple.XMAX_COMMITTED) != 0) {
            throw contradiction("xmax", xmax);
        }
        return committed ? xmax : Xids.INVALID;
    }

    int committedDeleter(Page page, int at) {
        return committedDeleter(HeapTuple.xmax(page, at), HeapTuple.infomask(page, at));
    }

    private boolean isCommitted(String role, int xid) {
        if (!Xids.isNormal(xid)) {
            return true;
        }
        if (age(xid) <= 0 || age(xid) > cutoffs.oldestAge()) {
            throw new CorruptPageException(role + " " + Xids.toString(xid) + " is not between the table's relfrozenxid "
                    + Xids.toString(cutoffs.nextXid() - cutoffs.oldestAge()) + " and the next transaction id "
                    + Xids.toString(cutoffs.nextXid()));
        }
        return transactions.isCommitted(xid);
    }

    private int age(int xid) {
        return Xids.age(xid, cutoffs.nextXid());
    }

    private static CorruptPageException contradiction(String role, int xid) {
        return new CorruptPageException("the hint bits for " + role + " " + Xids.toString(xid) + " contradict pg_xact");
    }
}
