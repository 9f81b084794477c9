package io.coldvac.engine.catalog.row;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.xact.TransactionStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads the visible rows of catalogs. Dead and aborted versions name other files, so none may slip through. */
public final class CatalogScan {
    private final PageStore store;
    private final int nextXid;
    private final TransactionStatus.Reader transactions;
    private final Page page = Page.allocate();
    private final CatalogRow row = new CatalogRow(page);

    public CatalogScan(PageStore store, ControlFile control, TransactionStatus transactions) {
        this.store = store;
        this.nextXid = control.nextXid();
        this.transactions = transactions.reader();
    }

    /** The visitor throws {@link CorruptPageException} for a row that cannot be right, and this names its place. */
    public void forEachRow(RelationFile catalog, Consumer<CatalogRow> visitor) {
        try (Fork fork = store.open(catalog, ForkType.MAIN)) {
            for (int block = 0; block < fork.blocks(); block++) {
                fork.read(block, page);
                try {
                    visitPage(block, visitor);
                } catch (CorruptPageException e) {
                    throw fork.corrupt(block, String.valueOf(e.getMessage()));
                }
            }
        }
    }

    /** The rows by the OID in their first column, which only one visible row may have. */
    public <T> Map<Integer, T> byOid(RelationFile catalog, Function<CatalogRow, T> parser) {
        Map<Integer, T> rows = new HashMap<>();
        forEachRow(catalog, visible -> {
            int oid = visible.i32(0);
            if (rows.put(oid, parser.apply(visible)) != null) {
                throw new CorruptPageException("OID " + Integer.toUnsignedString(oid) + " has a second visible row");
            }
        });
        return rows;
    }

    private void visitPage(int block, Consumer<CatalogRow> visitor) {
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            int linePointer = page.linePointer(offset);
            if (LinePointer.state(linePointer) == LinePointer.NORMAL) {
                int at = page.item(offset, HeapTuple.HEADER_BYTES);
                int infomask = HeapTuple.infomask(page, at);
                if (wasInserted(at, infomask) && !wasDeleted(at, infomask)) {
                    row.moveTo(block, at, LinePointer.length(linePointer));
                    visitor.accept(row);
                }
            }
        }
    }

    /** Hint bits are believed, as the server believes them: the aim is to see the catalog that it will see. */
    private boolean wasInserted(int at, int infomask) {
        if ((infomask & HeapTuple.XMIN_FROZEN) != 0) {
            return (infomask & HeapTuple.XMIN_COMMITTED) != 0;
        }
        if ((infomask & HeapTuple.MOVED) != 0) {
            throw new CorruptPageException("a row is marked as moved by a server older than 9.0");
        }
        return committed(HeapTuple.xmin(page, at));
    }

    private boolean wasDeleted(int at, int infomask) {
        if ((infomask & HeapTuple.XMAX_INVALID) != 0 || HeapTuple.isLockOnly(infomask)) {
            return false;
        }
        int xmax = HeapTuple.xmax(page, at);
        if ((infomask & HeapTuple.XMAX_IS_MULTI) != 0) {
            return committed(transactions.updater(xmax));
        }
        return (infomask & HeapTuple.XMAX_COMMITTED) != 0 || committed(xmax);
    }

    private boolean committed(int xid) {
        if (!Xids.isNormal(xid)) {
            return xid != Xids.INVALID;
        }
        if (!Xids.precedes(xid, nextXid)) {
            throw new CorruptPageException("a row names transaction " + Xids.toString(xid)
                    + ", but the next one to start is " + Xids.toString(nextXid));
        }
        return transactions.isCommitted(xid);
    }
}
