package io.coldvac.engine.xact;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;

/** How each transaction ended, from pg_xact and pg_multixact. Its caches take an eighth of the heap at most. */
public final class TransactionStatus {
    private static final int XIDS_PER_PAGE_SHIFT = 15;
    private static final int XIDS_PER_PAGE = 1 << XIDS_PER_PAGE_SHIFT;
    private static final int COMMITTED = 1;

    private final int nextXid;
    private final StatusPages commits;
    private final MultiXacts multiXacts;

    public TransactionStatus(Storage storage, ClusterLayout layout, ControlFile control) {
        nextXid = control.nextXid();
        long pagesInUse = Integer.toUnsignedLong(nextXid - control.limits().oldestXid()) / XIDS_PER_PAGE + 2;
        long affordable = Runtime.getRuntime().maxMemory() / 12 / Page.BYTES;
        int slots = Integer.highestOneBit(Math.clamp(Math.min(2 * pagesInUse, affordable), 64, 1 << 16));
        commits = new StatusPages(storage, layout, "pg_xact", StatusPages.SHORT_NAMES, slots);
        multiXacts =
                new MultiXacts(storage, layout, control, Integer.highestOneBit(Math.clamp(affordable / 4, 64, 1024)));
    }

    /** The members from the oldest multixact that any database may hold to the newest. */
    public long multiXactMembers() {
        return multiXacts.membersInUse();
    }

    /** How many members the offsets can tell apart. */
    public double multiXactMemberSpace() {
        return multiXacts.memberSpace();
    }

    public Reader reader() {
        return new Reader();
    }

    /** Throws if the newest status page is missing. The server reads it at every start, and could not start either. */
    public void requireNewestPage() {
        if (nextXid % XIDS_PER_PAGE != 0) {
            commits.page(nextXid >>> XIDS_PER_PAGE_SHIFT);
        }
    }

    /** For one thread. It keeps the last page at hand, since neighbouring rows mostly have neighbouring ids. */
    public final class Reader {
        private int pageNumber = -1;
        private byte[] page = {};

        private Reader() {}

        /**
         * For a normal id before the next one. Whatever is not marked committed has aborted: a transaction that a crash
         * cut off keeps the status "in progress" for ever, and admission has ruled out prepared ones.
         */
        public boolean isCommitted(int xid) {
            int number = xid >>> XIDS_PER_PAGE_SHIFT;
            if (number != pageNumber) {
                page = commits.page(number).array();
                pageNumber = number;
            }
            return ((page[(xid & (XIDS_PER_PAGE - 1)) >> 2] >> (2 * (xid & 3))) & 3) == COMMITTED;
        }

        /**
         * The member that updated or deleted the row, or 0. Never ask for a multixact that only locks: its files may be
         * gone. An id that the cluster cannot hold throws {@link CorruptPageException}.
         */
        public int updater(int multiXact) {
            return multiXacts.updater(multiXact);
        }
    }
}
