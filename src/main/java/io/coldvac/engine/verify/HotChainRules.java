package io.coldvac.engine.verify;

import io.coldvac.engine.check.RowStatus;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.format.Xids;
import java.util.Arrays;

/** Checks that an index scan, which enters a page only at the roots of chains, finds each live row once. For one thread. */
final class HotChainRules {
    private final RowStatus rows;
    private final boolean[] reached = new boolean[HeapTuple.MAX_PER_PAGE + 1];

    HotChainRules(RowStatus rows) {
        this.rows = rows;
    }

    /** Whether an index entry may point at this item. */
    static boolean isRoot(Page page, int item) {
        int linePointer = page.linePointer(item);
        return LinePointer.state(linePointer) != LinePointer.UNUSED && !isHeapOnly(page, item);
    }

    private static boolean isHeapOnly(Page page, int item) {
        int linePointer = page.linePointer(item);
        return LinePointer.state(linePointer) == LinePointer.NORMAL
                && (HeapTuple.infomask2(page, LinePointer.offset(linePointer)) & HeapTuple.HEAP_ONLY) != 0;
    }

    /** The page has passed {@link HeapLayoutRules}. */
    void check(int block, Page page) throws Violation {
        int count = page.maxOffset();
        Arrays.fill(reached, 0, count + 1, false);
        for (int item = 1; item <= count; item++) {
            int linePointer = page.linePointer(item);
            if (LinePointer.state(linePointer) == LinePointer.REDIRECT) {
                follow(block, page, enter(page, item, LinePointer.offset(linePointer)));
            } else if (LinePointer.state(linePointer) == LinePointer.NORMAL && isRoot(page, item)) {
                follow(block, page, item);
            }
        }
        for (int item = 1; item <= count; item++) {
            // An aborted update leaves an orphan, but never a live one.
            if (!reached[item] && isHeapOnly(page, item)) {
                int at = LinePointer.offset(page.linePointer(item));
                if (rows.wasInserted(page, at) && rows.deleter(page, at) == Xids.INVALID) {
                    throw broken(item, "is a live heap-only tuple that no chain leads to");
                }
            }
        }
    }

    private void follow(int block, Page page, int first) throws Violation {
        int item = first;
        while (true) {
            int at = LinePointer.offset(page.linePointer(item));
            if ((HeapTuple.infomask2(page, at) & HeapTuple.HOT_UPDATED) == 0 || !rows.wasInserted(page, at)) {
                return;
            }
            // After an aborted update the pointer may lead anywhere.
            int updater = rows.deleter(page, at);
            if (updater == Xids.INVALID) {
                return;
            }
            long successor = HeapTuple.ctid(page, at);
            if (Tid.block(successor) != block) {
                throw broken(item, "was updated within the page, but points at " + Tid.toString(successor));
            }
            int next = enter(page, item, Tid.offset(successor));
            if (HeapTuple.xmin(page, LinePointer.offset(page.linePointer(next))) != updater) {
                throw broken(
                        item,
                        "was updated by transaction " + Xids.toString(updater)
                                + ", which did not insert its successor, item " + next);
            }
            item = next;
        }
    }

    private int enter(Page page, int from, int to) throws Violation {
        if (to < 1 || to > page.maxOffset() || !isHeapOnly(page, to)) {
            throw broken(from, "leads to item " + to + ", which is not a heap-only tuple");
        }
        if (reached[to]) {
            throw broken(from, "leads to item " + to + ", which is already part of a chain");
        }
        reached[to] = true;
        return to;
    }

    private static Violation broken(int item, String what) {
        return new Violation(Finding.Type.HOT_CHAIN, item, what);
    }
}
