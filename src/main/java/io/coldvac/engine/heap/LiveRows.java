package io.coldvac.engine.heap;

import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.xact.TransactionStatus;

/** The rows that pruning would leave on one page, in the order of their HOT chains' roots. One instance serves one thread. */
public final class LiveRows {
    private final PagePlan plan;
    private final int[] roots = new int[HeapTuple.MAX_PER_PAGE];
    private final int[] tuples = new int[HeapTuple.MAX_PER_PAGE];

    public LiveRows(Cutoffs cutoffs, TransactionStatus.Reader transactions) {
        plan = new PagePlan(new TupleJudge(cutoffs, transactions), new HeapItems(new PageWatch()));
    }

    /** Returns the number of rows, and leaves the page as it is. */
    public int find(Page page) {
        plan.make(page);
        HeapItems items = plan.items;
        for (int i = 0; i < plan.changeCount; i += 2) {
            items.setLinePointer(plan.changes[i], plan.changes[i + 1]);
        }
        boolean chains = plan.has(TupleJudge.HEAP_ONLY);
        int count = 0;
        for (int first = 0; first < items.count(); first += Long.SIZE) {
            for (long left = items.from(first) & ~plan.dead[first / Long.SIZE]; left != 0; left &= left - 1) {
                int offset = first + 1 + Bits.trailingZeros(left);
                int linePointer = items.linePointer(offset);
                int state = LinePointer.state(linePointer);
                if (state == LinePointer.REDIRECT) {
                    roots[count] = offset;
                    tuples[count++] = LinePointer.offset(linePointer);
                } else if (state == LinePointer.NORMAL
                        && !(chains && (plan.verdicts[offset] & TupleJudge.HEAP_ONLY) != 0)) {
                    roots[count] = offset;
                    tuples[count++] = offset;
                }
            }
        }
        if (count != plan.remainingTuples && !isHeldBack()) {
            throw new CorruptPageException("a live heap-only tuple belongs to no HOT chain");
        }
        return count;
    }

    /** The offset number that the indexes know the row by. */
    public int root(int row) {
        return roots[row];
    }

    /** The offset number of the row's oldest surviving version, which is its only one unless the page is held back. */
    public int tuple(int row) {
        return tuples[row];
    }

    /** Whether the horizon keeps a dead tuple on the page, or a live one from being frozen. */
    public boolean isHeldBack() {
        return plan.has(TupleJudge.RECENTLY_DEAD | TupleJudge.TOO_NEW);
    }

    public int deadTuples() {
        return plan.removedTuples;
    }

    /** The items that index entries may point at in vain. */
    public int deadItems() {
        return plan.deadCount;
    }
}
