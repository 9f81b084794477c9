package io.coldvac.engine.admission;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Lsns;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** How far a cluster has come. It tells what on a page lies beyond that, and trusts nothing else on the page. */
record Present(long lsn, int nextXid, int nextMultiXact) {
    /** A tuple starts with xmin and xmax, and has its infomask in the low half of this word. */
    private static final int INFOMASK_WORD = 5;

    static Present of(ControlFile control) {
        return new Present(control.checkpointLsn(), control.nextXid(), control.nextMultiXact());
    }

    @Nullable
    String laterLsn(Page page) {
        return Long.compareUnsigned(page.lsn(), lsn) > 0
                ? "the page's LSN " + Lsns.format(page.lsn()) + " lies past the end of WAL, at " + Lsns.format(lsn)
                : null;
    }

    /**
     * For a page of a main fork. Only a heap's pages have no special space.
     *
     * @param words room for a copy of the page, since an array is far quicker to read until the code is fully compiled
     */
    @Nullable
    String laterId(Page page, int[] words) {
        if (page.special() != Page.BYTES || page.lower() > Page.BYTES) {
            return null;
        }
        MemorySegment.copy(page.bytes(), Bytes.I32, 0, words, 0, words.length);
        for (int item = 1, last = page.maxOffset(); item <= last; item++) {
            int linePointer = words[Page.HEADER_BYTES / Integer.BYTES - 1 + item];
            int at = LinePointer.offset(linePointer);
            if (LinePointer.state(linePointer) != LinePointer.NORMAL
                    || at > Page.BYTES - HeapTuple.HEADER_BYTES
                    || at % Integer.BYTES != 0) {
                continue;
            }
            int xmin = words[at / Integer.BYTES];
            int xmax = words[at / Integer.BYTES + 1];
            int infomask = words[at / Integer.BYTES + INFOMASK_WORD] & 0xFFFF;
            if ((infomask & HeapTuple.XMIN_FROZEN) != HeapTuple.XMIN_FROZEN && isLater(xmin)) {
                return describe(item, "xmin", xmin, "transaction", nextXid);
            }
            if ((infomask & HeapTuple.XMAX_IS_MULTI) == 0) {
                if (isLater(xmax)) {
                    return describe(item, "xmax", xmax, "transaction", nextXid);
                }
            } else if (xmax != 0
                    && !HeapTuple.isUpgradedLock(infomask)
                    && !Xids.multiXactPrecedes(xmax, nextMultiXact)) {
                return describe(item, "multixact", xmax, "one", nextMultiXact);
            }
        }
        return null;
    }

    private boolean isLater(int xid) {
        return xid - nextXid >= 0 && Xids.isNormal(xid);
    }

    private static String describe(int item, String field, int id, String kind, int next) {
        return "item " + item + " has " + field + " " + Xids.toString(id) + ", but the next " + kind + " is "
                + Xids.toString(next);
    }
}
