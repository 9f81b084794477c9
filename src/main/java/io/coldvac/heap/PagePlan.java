package io.coldvac.heap;

import io.coldvac.format.Bytes;
import io.coldvac.format.CorruptPageException;
import io.coldvac.format.HeapTuple;
import io.coldvac.format.LinePointer;
import io.coldvac.format.Page;
import java.util.Arrays;
import java.util.BitSet;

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

    /** The sum of {@link #footprint} over the page's tuples. */
    private int covered;

    private final TupleJudge judge;
    private final HotChains chains;
    private final Precedent live = new Precedent();
    private final Precedent gone = new Precedent();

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
        int wereDead = 0;
        int redirects = 0;
        flags = 0;
        oldestXminAge = 0;
        deadCount = 0;
        unusedItems = 0;
        covered = 0;
        live.forget();
        gone.forget();
        for (int offset = 1; offset <= last; offset++) {
            int linePointer = page.linePointer(offset);
            verdicts[offset] = 0;
            if (LinePointer.state(linePointer) == LinePointer.NORMAL) {
                int at = Page.checkItem(offset, linePointer, HeapTuple.HEADER_BYTES, upper, Page.BYTES);
                covered += footprint(at, LinePointer.length(linePointer));
                if (judgeTuple(page, offset, at)) {
                    offset = judgeRepeats(page, offset + 1, last, upper) - 1;
                }
            } else if (LinePointer.length(linePointer) != 0) {
                throw new CorruptPageException("item " + offset + " has no tuple, but a length");
            } else if (LinePointer.state(linePointer) == LinePointer.DEAD) {
                dead[deadCount++] = offset;
                wereDead++;
            } else if (LinePointer.state(linePointer) == LinePointer.REDIRECT) {
                redirects++;
                flags |= TupleJudge.HOT_UPDATED;
            } else {
                unusedItems++;
            }
        }
        if (covered != footprint(upper, Page.BYTES - upper)) {
            requireNoOverlap(page);
        }
        removedTuples = deadCount - wereDead;
        remainingTuples = last - deadCount - unusedItems - redirects;
        return flags;
    }

    /** Returns whether the tuple's header repeats an earlier one, so that more of its kind are likely to follow. */
    private boolean judgeTuple(Page page, int offset, int at) {
        long xids = HeapTuple.xids(page, at);
        long masks = HeapTuple.masks(page, at);
        long verdict = judge.verdict(page, at, xids, masks);
        verdicts[offset] = verdict;
        flags |= (int) verdict;
        oldestXminAge = Math.max(oldestXminAge, TupleJudge.xminAge(verdict));
        if ((verdict & TupleJudge.DEAD) == 0) {
            return live.remember(xids, masks, verdict);
        }
        dead[deadCount++] = offset;
        return gone.remember(xids, masks, verdict);
    }

    /**
     * Takes tuples for as long as they are like the last live one or the last dead one, and returns the first offset
     * number that it did not take. Most of a large table goes through this loop, which makes no call and no lookup.
     */
    private int judgeRepeats(Page page, int first, int last, int upper) {
        long liveXids = live.xids;
        long liveMasks = live.masks;
        long liveVerdict = live.verdict;
        int count = deadCount;
        int sum = covered;
        int offset = first;
        for (; offset <= last; offset++) {
            int linePointer = page.linePointer(offset);
            int at = LinePointer.offset(linePointer);
            int length = LinePointer.length(linePointer);
            if (!LinePointer.isNormalAndAligned(linePointer)
                    || at < upper
                    || at + length > Page.BYTES
                    || length < HeapTuple.HEADER_BYTES) {
                break;
            }
            long xids = HeapTuple.xids(page, at);
            long masks = HeapTuple.masks(page, at);
            if (xids == liveXids && masks == liveMasks) {
                verdicts[offset] = liveVerdict;
            } else if (xids == gone.xids && masks == gone.masks) {
                verdicts[offset] = gone.verdict;
                dead[count++] = offset;
            } else {
                break;
            }
            sum += footprint(at, length);
        }
        deadCount = count;
        covered = sum;
        return offset;
    }

    /** The square of an item's end less that of its start: items that tile a range add up to the range's own. */
    private static int footprint(int start, int length) {
        int room = Bytes.align(length);
        return room * (2 * start + room);
    }

    /** A live row whose line pointer was bent onto a dead tuple would otherwise be pruned away for good. */
    private static void requireNoOverlap(Page page) {
        BitSet taken = new BitSet(Page.BYTES);
        for (int offset = 1; offset <= page.maxOffset(); offset++) {
            int start = LinePointer.offset(page.linePointer(offset));
            int end = start + LinePointer.length(page.linePointer(offset));
            if (!taken.get(start, end).isEmpty()) {
                throw new CorruptPageException("item " + offset + " overlaps another");
            }
            taken.set(start, end);
        }
    }

    /** A header seen on this page, with its verdict. */
    private static final class Precedent {
        long xids;
        long masks;
        long verdict;

        void forget() {
            masks = -1;
        }

        boolean remember(long newXids, long newMasks, long newVerdict) {
            boolean same = xids == newXids && masks == newMasks;
            xids = newXids;
            masks = newMasks;
            verdict = newVerdict;
            return same;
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
