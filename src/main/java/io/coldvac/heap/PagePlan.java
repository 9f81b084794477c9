package io.coldvac.heap;

import io.coldvac.format.CorruptPageException;
import io.coldvac.format.HeapTuple;
import io.coldvac.format.LinePointer;
import io.coldvac.format.Page;
import java.util.Arrays;

/** What pruning will do to one page. Making the plan leaves the page as it is. One instance serves one thread. */
final class PagePlan {
    private static final int SLOTS = HeapTuple.MAX_PER_PAGE + 2;

    /** By offset number; 0 for an item without a tuple. */
    final long[] verdicts = new long[SLOTS];

    /** The items that are or become LP_DEAD: those that index entries may still point at. */
    final int[] dead = new int[SLOTS];

    int deadCount;

    /** Other line pointers that change, as pairs of offset number and new value. */
    final int[] changes = new int[2 * SLOTS];

    int changeCount;

    /** The verdict flags of all tuples that stay. */
    int flags;

    int oldestXminAge;
    int removedTuples;
    int remainingTuples;
    int unusedItems;

    private final TupleJudge judge;
    private final HotChains chains;

    PagePlan(TupleJudge judge) {
        this.judge = judge;
        this.chains = new HotChains(this, judge);
    }

    void make(Page page) {
        int last = page.maxOffset();
        if (page.special() != Page.BYTES || last > HeapTuple.MAX_PER_PAGE) {
            throw new CorruptPageException("it is not a heap page");
        }
        changeCount = 0;
        if ((judgeItems(page, last) & (TupleJudge.HEAP_ONLY | TupleJudge.HOT_UPDATED)) != 0) {
            chains.prune(page);
            sumSurvivors(last);
        }
    }

    /** The whole plan, unless the returned flags show that the page has HOT chains. */
    private int judgeItems(Page page, int last) {
        int upper = page.upper();
        int allFlags = 0;
        long oldest = 0;
        int deadItems = 0;
        int wereDead = 0;
        int unused = 0;
        int redirects = 0;
        for (int offset = 1; offset <= last; offset++) {
            int linePointer = page.linePointer(offset);
            long verdict = 0;
            dead[deadItems] = offset;
            if (LinePointer.state(linePointer) == LinePointer.NORMAL) {
                verdict = judge.verdict(
                        page, Page.checkItem(offset, linePointer, HeapTuple.HEADER_BYTES, upper, Page.BYTES));
                allFlags |= (int) verdict;
                oldest = Math.max(oldest, verdict);
                deadItems += (int) verdict & TupleJudge.DEAD;
            } else if (LinePointer.length(linePointer) != 0) {
                throw new CorruptPageException("item " + offset + " has no tuple, but a length");
            } else if (LinePointer.state(linePointer) == LinePointer.DEAD) {
                deadItems++;
                wereDead++;
            } else if (LinePointer.state(linePointer) == LinePointer.REDIRECT) {
                redirects++;
                allFlags |= TupleJudge.HOT_UPDATED;
            } else {
                unused++;
            }
            verdicts[offset] = verdict;
        }
        flags = allFlags;
        oldestXminAge = TupleJudge.xminAge(oldest);
        deadCount = deadItems;
        removedTuples = deadItems - wereDead;
        remainingTuples = last - deadItems - unused - redirects;
        unusedItems = unused;
        return allFlags;
    }

    private void sumSurvivors(int last) {
        int tuples = removedTuples + remainingTuples;
        flags = 0;
        oldestXminAge = 0;
        remainingTuples = 0;
        for (int offset = 1; offset <= last; offset++) {
            long verdict = verdicts[offset];
            if (verdict != 0 && (verdict & TupleJudge.DEAD) == 0) {
                flags |= (int) verdict;
                oldestXminAge = Math.max(oldestXminAge, TupleJudge.xminAge(verdict));
                remainingTuples++;
            }
        }
        removedTuples = tuples - remainingTuples;
    }

    void change(int offset, int linePointer) {
        changes[changeCount++] = offset;
        changes[changeCount++] = linePointer;
        unusedItems += linePointer == LinePointer.UNUSED ? 1 : 0;
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }

    /** The dead items in the form that the dead-TID store takes. */
    void deadBitmap(long[] bitmap) {
        Arrays.fill(bitmap, 0);
        for (int i = 0; i < deadCount; i++) {
            bitmap[dead[i] >>> 6] |= 1L << dead[i];
        }
    }
}
