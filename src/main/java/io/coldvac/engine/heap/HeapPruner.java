package io.coldvac.engine.heap;

import io.coldvac.engine.edit.PageCompactor;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.work.Spares;
import io.coldvac.engine.xact.TransactionStatus;

/** Carries out a {@link PagePlan}: prunes, compacts, sets hint bits and freezes. One instance serves one thread. */
final class HeapPruner {
    private static final int DEAD_POINTER = LinePointer.of(0, LinePointer.DEAD, 0);
    private static final Spares<Scratch> SCRATCH = new Spares<>(Scratch::new);

    final PagePlan plan;
    final PageCompactor compactor;

    /** Of the last page. */
    int frozenTuples;

    int recentlyDeadTuples;

    /** Whether every tuple that could be frozen now is. */
    boolean froze;

    /** Whether nothing changed but hint bits and the page's hints for pruning. */
    boolean onlyHinted;

    private final TupleJudge judge;
    private final Scratch scratch = SCRATCH.take();
    final boolean hintsAreLogged;

    /** The large arrays, which hold nothing that depends on a table. */
    private static final class Scratch {
        final PageCompactor compactor = new PageCompactor();
        final HeapItems items = new HeapItems(compactor.watch);
        final long[] copy = new long[Page.WORDS];
    }

    HeapPruner(Cutoffs cutoffs, TransactionStatus.Reader transactions) {
        this.judge = new TupleJudge(cutoffs, transactions);
        this.hintsAreLogged = cutoffs.hintsAreLogged();
        this.compactor = scratch.compactor;
        this.plan = new PagePlan(judge, scratch.items);
    }

    /** The last call. */
    void release() {
        SCRATCH.giveBack(scratch);
    }

    /** Returns whether the page changed. With {@code freeDead}, no index may hold an entry for a dead item. */
    boolean apply(Page page, boolean freeDead) {
        frozenTuples = 0;
        recentlyDeadTuples = 0;
        boolean changed = plan.removedTuples > 0 || (freeDead && plan.deadCount > 0);
        froze = plan.has(TupleJudge.MUST_FREEZE)
                || (wouldBeAllFrozen(freeDead) && (changed || isRewrittenAnyway(page)));
        onlyHinted = !changed
                && !froze
                && !plan.has(TupleJudge.CLEAR_XMAX | TupleJudge.RESOLVE_XMAX | TupleJudge.CLEAR_MOVED);
        if (changed) {
            removeItems(page, freeDead);
        }
        // Compaction comes first, so that the old copy of a moved tuple is untouched and the journal can refer to it.
        if (froze || plan.has(TupleJudge.REWRITE)) {
            rewriteHeaders(page, froze);
            changed = true;
        }
        int pruneXid = plan.has(TupleJudge.RECENTLY_DEAD) ? oldestDeleter(page) : Xids.INVALID;
        if (pruneXid != page.pruneXid() || page.hasFlag(Page.FULL)) {
            page.setPruneXid(pruneXid);
            page.setFlag(Page.FULL, false);
            changed = true;
        }
        return changed;
    }

    /**
     * Freezing early pays only if no later vacuum has to come back. It takes no tuple that is newer than the horizon,
     * so the conflict that a standby is sent for pruning covers it.
     */
    private boolean wouldBeAllFrozen(boolean freeDead) {
        return plan.has(TupleJudge.FREEZABLE)
                && !plan.has(TupleJudge.TOO_NEW | TupleJudge.RECENTLY_DEAD)
                && (freeDead || plan.deadCount == 0);
    }

    /** For a page that loses no item and will be all-visible: whether it is logged even without being frozen. */
    private boolean isRewrittenAnyway(Page page) {
        return plan.has(TupleJudge.CLEAR_XMAX)
                || (hintsAreLogged && (plan.has(TupleJudge.REWRITE) || !page.hasFlag(Page.ALL_VISIBLE)));
    }

    private void removeItems(Page page, boolean freeDead) {
        HeapItems items = plan.items;
        items.clear(plan.dead, freeDead ? LinePointer.UNUSED : DEAD_POINTER);
        for (int i = 0; i < plan.changeCount; i += 2) {
            items.setLinePointer(plan.changes[i], plan.changes[i + 1]);
        }
        boolean compact = plan.removedTuples == 0
                || (plan.changeCount == 0 && items.compactInOrder(page, plan.dead, plan.deadCount));
        int unused = plan.unusedItems + (freeDead ? plan.deadCount : 0) - items.storeLinePointers(page);
        page.setFlag(Page.HAS_FREE_LINES, unused > 0);
        if (!compact) {
            compactor.compact(page);
        }
    }

    /** Works on a fresh copy of the page, since compaction has moved its tuples. */
    private void rewriteHeaders(Page page, boolean freeze) {
        long[] words = scratch.copy;
        page.getWords(0, words, 0, Page.WORDS);
        int due = freeze ? TupleJudge.REWRITE | TupleJudge.FREEZABLE : TupleJudge.REWRITE;
        long shared = plan.sharedVerdict();
        if ((shared & due) != 0 && (shared & (TupleJudge.CLEAR_XMAX | TupleJudge.RESOLVE_XMAX)) == 0) {
            setAllInfomasks(words, page.maxOffset(), newInfomask(shared, due));
            frozenTuples = (shared & due & TupleJudge.FREEZABLE) != 0 ? plan.remainingTuples : 0;
        } else {
            frozenTuples = rewriteEach(page, words, due);
        }
        int first = page.upper() >> 3;
        page.putWords(first, words, first, Page.WORDS - first);
    }

    /** An item without a tuple lands in the copy of the page's header, which is not written back. That saves a branch. */
    private static void setAllInfomasks(long[] words, int last, int infomask) {
        for (int offset = 1; offset <= last; offset++) {
            int linePointer = Page.linePointer(words, offset);
            int at = LinePointer.offset(linePointer) & (-LinePointer.length(linePointer) >> 31);
            HeapTuple.setInfomask(words, at >> 3, infomask);
        }
    }

    /** Returns how many tuples it froze. */
    private int rewriteEach(Page page, long[] words, int due) {
        plan.spellOutVerdicts();
        long[] verdicts = plan.verdicts;
        int frozen = 0;
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            long verdict = verdicts[offset];
            if ((verdict & due) == 0 || (verdict & TupleJudge.DEAD) != 0) {
                continue;
            }
            int at = LinePointer.offset(Page.linePointer(words, offset));
            if ((verdict & TupleJudge.CLEAR_XMAX) != 0) {
                HeapTuple.clearXmax(words, at >> 3);
            } else if ((verdict & TupleJudge.RESOLVE_XMAX) != 0) {
                HeapTuple.setXmax(words, at >> 3, judge.committedDeleter(page, at));
            }
            HeapTuple.setInfomask(words, at >> 3, newInfomask(verdict, due));
            frozen += (verdict & due & TupleJudge.FREEZABLE) != 0 ? 1 : 0;
        }
        return frozen;
    }

    private static int newInfomask(long verdict, int due) {
        return TupleJudge.infomask(verdict) | ((verdict & due & TupleJudge.FREEZABLE) != 0 ? HeapTuple.XMIN_FROZEN : 0);
    }

    /** Multixacts have been resolved by now, so xmax is the deleter. */
    private int oldestDeleter(Page page) {
        plan.spellOutVerdicts();
        int oldest = Xids.INVALID;
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            if ((plan.verdicts[offset] & (TupleJudge.RECENTLY_DEAD | TupleJudge.DEAD)) == TupleJudge.RECENTLY_DEAD) {
                int xmax = HeapTuple.xmax(page, LinePointer.offset(page.linePointer(offset)));
                oldest = recentlyDeadTuples++ == 0 ? xmax : Xids.older(oldest, xmax);
            }
        }
        return oldest;
    }
}
