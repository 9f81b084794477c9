package io.coldvac.engine.verify;

import io.coldvac.engine.check.RowStatus;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.VisibilityPage;
import io.coldvac.engine.format.Xids;

/** Checks what the visibility map and a page's own flag promise: scans that believe them skip all other checks. */
final class VisibilityRules {
    private final RowStatus rows;

    VisibilityRules(RowStatus rows) {
        this.rows = rows;
    }

    /** The page is new, or has passed {@link HeapLayoutRules}. */
    void check(Page page, int bits) throws Violation {
        boolean flagged = page.hasFlag(Page.ALL_VISIBLE);
        if (bits == VisibilityPage.ALL_FROZEN) {
            throw broken(0, "the visibility map calls the page all-frozen, but not all-visible");
        }
        if (bits != 0 && !flagged) {
            throw broken(0, "the visibility map calls the page all-visible, but the page's own flag does not");
        }
        for (int item = 1; flagged && item <= page.maxOffset(); item++) {
            int linePointer = page.linePointer(item);
            if (LinePointer.state(linePointer) == LinePointer.DEAD) {
                throw broken(item, "is dead, on a page that is marked all-visible");
            }
            if (LinePointer.state(linePointer) == LinePointer.NORMAL) {
                checkTuple(page, item, LinePointer.offset(linePointer), (bits & VisibilityPage.ALL_FROZEN) != 0);
            }
        }
    }

    private void checkTuple(Page page, int item, int at, boolean allFrozen) throws Violation {
        if (!rows.wasInserted(page, at) || rows.deleter(page, at) != Xids.INVALID) {
            throw broken(item, "is a dead tuple, on a page that is marked all-visible");
        }
        boolean xminFrozen =
                RowStatus.isFrozen(HeapTuple.infomask(page, at)) || !Xids.isNormal(HeapTuple.xmin(page, at));
        if (allFrozen && (!xminFrozen || HeapTuple.xmax(page, at) != Xids.INVALID)) {
            throw broken(item, "is not frozen, on a page that is marked all-frozen");
        }
    }

    private static Violation broken(int item, String what) {
        return new Violation(Finding.Type.VISIBILITY_MAP, item, what);
    }
}
