package io.coldvac.heap;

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

    final HeapItems items = new HeapItems();

    private final TupleJudge judge;
    private final HotChains chains;

    /** The header that most live tuples have had lately, and the last dead one. A verdict holds for every page. */
    private final Precedent usual = new Precedent();

    private final Precedent gone = new Precedent();

    PagePlan(TupleJudge judge) {
        this.judge = judge;
        this.chains = new HotChains(this, judge);
    }

    void make(Page page) {
        int last = items.load(page);
        changeCount = 0;
        if ((judgeItems(page, last) & (TupleJudge.HEAP_ONLY | TupleJudge.HOT_UPDATED)) != 0) {
            chains.prune(page);
            sumSurvivors(last);
        }
    }

    /** The whole plan, unless the returned flags show that the page has HOT chains. */
    private int judgeItems(Page page, int last) {
        Arrays.fill(verdicts, 1, last + 1, usual.verdict);
        flags = 0;
        oldestXminAge = 0;
        deadCount = 0;
        unusedItems = 0;
        removedTuples = 0;
        remainingTuples = 0;
        int usualTuples = last;
        int survivor = 0;
        for (int first = 0; first < last; first += Long.SIZE) {
            long unusual = items.othersThan(usual.xids, usual.masks, first);
            usualTuples -= Long.bitCount(unusual);
            long goneVerdict = gone.verdict;
            long unknown = items.othersThan(gone.xids, gone.masks, first, unusual);
            for (; unknown != 0; unknown &= unknown - 1) {
                long earlier = unusual & Long.lowestOneBit(unknown) - 1;
                addDead(first, earlier, goneVerdict);
                unusual &= ~(earlier | Long.lowestOneBit(unknown));
                int offset = first + 1 + Long.numberOfTrailingZeros(unknown);
                survivor = judgeItem(page, offset) ? offset : survivor;
            }
            addDead(first, unusual, goneVerdict);
        }
        if (usualTuples > 0) {
            flags |= (int) usual.verdict;
            oldestXminAge = Math.max(oldestXminAge, TupleJudge.xminAge(usual.verdict));
        }
        if (remainingTuples > usualTuples) {
            usual.remember(items, survivor, verdicts[survivor]);
        }
        remainingTuples += usualTuples;
        return flags;
    }

    /** Takes the marked ones of the 64 items from index {@code first} on as dead tuples. */
    private void addDead(int first, long marked, long verdict) {
        if (marked == 0) {
            return;
        }
        int count = deadCount;
        for (long left = marked; left != 0; left &= left - 1) {
            int offset = first + 1 + Long.numberOfTrailingZeros(left);
            verdicts[offset] = verdict;
            dead[count++] = offset;
        }
        removedTuples += count - deadCount;
        deadCount = count;
        flags |= (int) verdict;
    }

    /** Returns whether the item is a tuple that is not dead. */
    private boolean judgeItem(Page page, int offset) {
        int linePointer = items.linePointer(offset);
        if (LinePointer.state(linePointer) != LinePointer.NORMAL) {
            verdicts[offset] = 0;
            switch (LinePointer.state(linePointer)) {
                case LinePointer.DEAD -> dead[deadCount++] = offset;
                case LinePointer.REDIRECT -> flags |= TupleJudge.HOT_UPDATED;
                default -> unusedItems++;
            }
            return false;
        }
        long verdict = judge.verdict(page, LinePointer.offset(linePointer), items.xids(offset), items.masks(offset));
        verdicts[offset] = verdict;
        flags |= (int) verdict;
        if ((verdict & TupleJudge.DEAD) != 0) {
            dead[deadCount++] = offset;
            removedTuples++;
            gone.remember(items, offset, verdict);
            return false;
        }
        oldestXminAge = Math.max(oldestXminAge, TupleJudge.xminAge(verdict));
        remainingTuples++;
        return true;
    }

    /** A tuple header with its verdict. At first it is one that no tuple has. */
    private static final class Precedent {
        long xids;
        long masks = -1;
        long verdict;

        void remember(HeapItems items, int offset, long newVerdict) {
            xids = items.xids(offset);
            masks = items.masks(offset);
            verdict = newVerdict;
        }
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
