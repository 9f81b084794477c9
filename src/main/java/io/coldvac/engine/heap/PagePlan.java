package io.coldvac.engine.heap;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.HeaderPair;
import io.coldvac.engine.tid.DeadTidStore;
import java.util.Arrays;

/** What pruning will do to one page. Making the plan leaves the page as it is. One instance serves one thread. */
final class PagePlan {
    private static final int SLOTS = HeapTuple.MAX_PER_PAGE + 2;

    /** By offset number; 0 for an item without a tuple. Current only after {@link #spellOutVerdicts}. */
    final long[] verdicts = new long[SLOTS];

    /** A bit for each item, from 0 on, that is or becomes LP_DEAD: those that index entries may still point at. */
    final long[] dead = new long[DeadTidStore.OFFSET_WORDS];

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

    final HeapItems items;

    private final TupleJudge judge;
    private final HotChains chains;

    private final HeaderPair headers = new HeaderPair();

    /** The header that most live tuples have had lately, and the last dead one. A verdict holds for every page. */
    private final Precedent usual = new Precedent(0);

    private final Precedent gone = new Precedent(1);
    private boolean spelledOut;

    PagePlan(TupleJudge judge, HeapItems items) {
        this.items = items;
        this.judge = judge;
        this.chains = new HotChains(this, judge);
    }

    void make(Page page) {
        int last = items.load(page);
        changeCount = 0;
        if ((judgeItems(page, last) & (TupleJudge.HEAP_ONLY | TupleJudge.HOT_UPDATED)) != 0) {
            spellOutVerdicts();
            chains.prune(page);
            sumSurvivors(last);
        }
    }

    /** The whole plan, unless the returned flags show that the page has HOT chains. */
    private int judgeItems(Page page, int last) {
        flags = 0;
        oldestXminAge = 0;
        deadCount = 0;
        unusedItems = 0;
        removedTuples = 0;
        remainingTuples = 0;
        spelledOut = false;
        Arrays.fill(dead, 0);
        usual.beginPage(headers);
        gone.beginPage(headers);
        int survivor = 0;
        for (int first = 0; first < last; first += Long.SIZE) {
            long tuples = items.search(headers, first);
            long likeGone = gone.settle(headers, first, tuples);
            dead[first / Long.SIZE] = likeGone;
            long others = items.from(first) & ~(usual.settle(headers, first, tuples) | likeGone);
            for (; others != 0; others &= others - 1) {
                int offset = first + 1 + Bits.trailingZeros(others);
                survivor = judgeItem(page, offset) ? offset : survivor;
            }
        }
        if (remainingTuples > usual.count) {
            usual.propose(items, survivor, verdicts[survivor]);
        }
        if (usual.count > 0) {
            flags |= (int) usual.verdict;
            oldestXminAge = Math.max(oldestXminAge, TupleJudge.xminAge(usual.verdict));
            remainingTuples += usual.count;
        }
        if (gone.count > 0) {
            flags |= (int) gone.verdict;
            deadCount += gone.count;
            removedTuples += gone.count;
        }
        return flags;
    }

    /** The one verdict of all tuples that stay, as on a page that one transaction filled; otherwise 0. */
    long sharedVerdict() {
        // HOT chains, which can overrule a verdict, have had them spelled out.
        return !spelledOut && usual.count == remainingTuples ? usual.verdict : 0;
    }

    /** Few pages need the verdict of each tuple. */
    void spellOutVerdicts() {
        if (!spelledOut) {
            usual.spellOut(verdicts, items.count());
            gone.spellOut(verdicts, items.count());
            spelledOut = true;
        }
    }

    void markDead(int offset) {
        dead[(offset - 1) / Long.SIZE] |= 1L << (offset - 1);
        deadCount++;
    }

    void forgetDead() {
        Arrays.fill(dead, 0);
        deadCount = 0;
    }

    /** Returns whether the item is a tuple that is not dead. */
    private boolean judgeItem(Page page, int offset) {
        int linePointer = items.linePointer(offset);
        if (LinePointer.state(linePointer) != LinePointer.NORMAL) {
            verdicts[offset] = 0;
            switch (LinePointer.state(linePointer)) {
                case LinePointer.DEAD -> markDead(offset);
                case LinePointer.REDIRECT -> flags |= TupleJudge.HOT_UPDATED;
                default -> unusedItems++;
            }
            return false;
        }
        long verdict = judge.verdict(page, LinePointer.offset(linePointer), items.xids(offset), items.masks(offset));
        verdicts[offset] = verdict;
        flags |= (int) verdict;
        if ((verdict & TupleJudge.DEAD) != 0) {
            markDead(offset);
            removedTuples++;
            gone.propose(items, offset, verdict);
            return false;
        }
        oldestXminAge = Math.max(oldestXminAge, TupleJudge.xminAge(verdict));
        remainingTuples++;
        return true;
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
        long carry = 0;
        for (int word = 0; word < bitmap.length; word++) {
            bitmap[word] = dead[word] << 1 | carry;
            carry = dead[word] >>> 63;
        }
    }
}
