package io.coldvac.engine.heap;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import java.util.Arrays;

/**
 * Plans the pruning of a page that has HOT chains. Index entries point only at a chain's root, so the root's item has
 * to stay: as a redirect to the first survivor, or as LP_DEAD. Other dead members are freed at once.
 */
final class HotChains {
    private final PagePlan plan;
    private final TupleJudge judge;
    private final boolean[] inChain = new boolean[HeapTuple.MAX_PER_PAGE + 1];
    private final int[] chain = new int[HeapTuple.MAX_PER_PAGE + 1];
    private int length;

    HotChains(PagePlan plan, TupleJudge judge) {
        this.plan = plan;
        this.judge = judge;
    }

    void prune(Page page) {
        int last = page.maxOffset();
        Arrays.fill(inChain, false);
        plan.forgetDead();
        for (int offset = 1; offset <= last; offset++) {
            int state = LinePointer.state(page.linePointer(offset));
            if (state == LinePointer.DEAD) {
                plan.markDead(offset);
            } else if (state == LinePointer.REDIRECT
                    || (state == LinePointer.NORMAL && !is(offset, TupleJudge.HEAP_ONLY))) {
                follow(page, offset, state == LinePointer.REDIRECT);
                pruneChain(offset);
            }
        }
        // What an aborted update made belongs to no chain.
        for (int offset = 1; offset <= last; offset++) {
            if (!inChain[offset] && is(offset, TupleJudge.HEAP_ONLY) && is(offset, TupleJudge.DEAD)) {
                plan.change(offset, LinePointer.UNUSED);
            }
        }
    }

    private boolean is(int offset, int flag) {
        return (plan.verdicts[offset] & flag) != 0;
    }

    /** Collects the chain's tuples, oldest first. */
    private void follow(Page page, int root, boolean redirected) {
        int offset = root;
        if (redirected) {
            offset = LinePointer.offset(page.linePointer(root));
            if (!isFreeMember(page, offset)) {
                throw new CorruptPageException(
                        "item " + root + " redirects to " + offset + ", which is not a heap-only tuple of its own");
            }
        }
        length = 0;
        while (true) {
            inChain[offset] = true;
            chain[length++] = offset;
            if (!is(offset, TupleJudge.HOT_UPDATED)) {
                return;
            }
            int at = LinePointer.offset(page.linePointer(offset));
            int next = Tid.offset(HeapTuple.ctid(page, at));
            // Both transactions committed, so the successor cannot have gone before this tuple.
            if (!isFreeMember(page, next)
                    || HeapTuple.xmin(page, LinePointer.offset(page.linePointer(next)))
                            != judge.committedDeleter(page, at)) {
                throw new CorruptPageException("the HOT chain from item " + root + " is broken after item " + offset);
            }
            offset = next;
        }
    }

    private boolean isFreeMember(Page page, int offset) {
        return offset >= 1 && offset <= page.maxOffset() && is(offset, TupleJudge.HEAP_ONLY) && !inChain[offset];
    }

    /** A recently dead version ahead of a dead one goes too: whoever could see it could see the later one. */
    private void pruneChain(int root) {
        int survivor = length;
        while (survivor > 0 && !is(chain[survivor - 1], TupleJudge.DEAD)) {
            survivor--;
        }
        if (survivor == 0) {
            return;
        }
        for (int i = 0; i < survivor; i++) {
            plan.verdicts[chain[i]] |= TupleJudge.DEAD;
            if (chain[i] != root) {
                plan.change(chain[i], LinePointer.UNUSED);
            }
        }
        if (survivor == length) {
            plan.markDead(root);
        } else {
            plan.change(root, LinePointer.of(chain[survivor], LinePointer.REDIRECT, 0));
        }
    }
}
