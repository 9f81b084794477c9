package io.coldvac.engine.heap;

import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.maps.VisibilityMap;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.page.ScanOptions;

/** One worker's pass over heap pages. */
final class HeapVisitor implements PageVisitor {
    /** Decides, with the page's plan in hand, what becomes of its dead items. */
    interface Disposal {
        DeadItems decide(int block, PagePlan plan);

        default void endRun() {}
    }

    private static final int NO_RUN = -1;

    private final Heap heap;
    private final HeapPruner pruner;
    private final Disposal disposal;

    /** Of the run at hand, whose first cell is {@link #firstCell}. */
    private HeapTotals totals = new HeapTotals(0);

    private RunTally tally;
    private int firstCell = NO_RUN;
    private boolean onlyHinted;

    HeapVisitor(Heap heap, HeapPruner pruner, Disposal disposal) {
        this.heap = heap;
        this.pruner = pruner;
        this.disposal = disposal;
        this.tally = new RunTally(heap.totals());
    }

    @Override
    public boolean visit(int block, Page page) {
        if (firstCell == NO_RUN) {
            beginRun(block);
        }
        if (page.isNew()) {
            totals.pagesCounted++;
            heap.record(block, Heap.EMPTY, Page.BYTES - Page.HEADER_BYTES);
            return false;
        }
        try {
            pruner.plan.make(page);
        } catch (ColdvacException e) {
            throw e.prefixed(heap.fork().relation().name() + ", block " + block + ": ");
        }
        if (heap.isAllVisible(block) && !page.hasFlag(Page.ALL_VISIBLE)) {
            totals.pagesWronglyVisible++;
        }
        DeadItems fate = disposal.decide(block, pruner.plan);
        if (fate == DeadItems.DEFER) {
            heap.defer(block);
            return false;
        }
        int gapBefore = page.gapBytes();
        boolean flagged = page.hasFlag(Page.ALL_VISIBLE);
        boolean mapped = heap.isAllVisible(block);
        boolean changed = pruner.apply(page, fate == DeadItems.FREE);
        int deadKept = fate == DeadItems.FREE ? 0 : pruner.plan.deadCount;
        boolean visible = mark(block, page, deadKept);
        changed |= visible != flagged || (visible && !mapped && flagMayBeUnlogged());
        // A flag that is mended takes an image: its record may wait for the map, which then need not change.
        onlyHinted = pruner.onlyHinted && (visible == flagged || (visible && !mapped));
        count(block, page.gapBytes() - gapBefore, deadKept);
        totals.pagesChanged += changed ? 1 : 0;
        return changed;
    }

    /**
     * A server that crashed may have written PD_ALL_VISIBLE and lost its record. Its standbys then lack the flag, and
     * must get it before they get the bit in the map.
     */
    private boolean flagMayBeUnlogged() {
        return !pruner.hintsAreLogged && heap.fork().getsLsns();
    }

    @Override
    public boolean onlyHinted() {
        return onlyHinted;
    }

    private void beginRun(int block) {
        firstCell = block / heap.blocksPerCell();
        int lastCell = Math.min(heap.blocks() - 1, block | (ScanOptions.RUN_BLOCKS - 1)) / heap.blocksPerCell();
        totals = new HeapTotals(lastCell - firstCell + 1);
        tally = new RunTally(heap.totals());
    }

    /** Notes the page's state for the maps, and returns whether it is all-visible. */
    private boolean mark(int block, Page page, int deadKept) {
        PagePlan plan = pruner.plan;
        boolean flagged = page.hasFlag(Page.ALL_VISIBLE);

        boolean hasDead = deadKept > 0 || plan.has(TupleJudge.RECENTLY_DEAD);
        // An earlier vacuum may have had a newer horizon than a slot leaves us. What it found still holds.
        boolean visible = !hasDead && (flagged || !plan.has(TupleJudge.TOO_NEW));
        boolean frozen = !plan.has(TupleJudge.TOO_NEW) && (pruner.froze || !plan.has(TupleJudge.FREEZABLE));
        if (flagged && (hasDead || plan.removedTuples > 0)) {
            totals.pagesWronglyVisible++;
        }
        int marks = 0;
        if (visible) {
            marks = frozen ? VisibilityMap.ALL_VISIBLE | VisibilityMap.ALL_FROZEN : VisibilityMap.ALL_VISIBLE;
        }
        boolean empty = plan.remainingTuples == 0 && deadKept == 0;
        heap.record(block, empty ? marks | Heap.EMPTY : marks, freeBytes(page));
        page.setFlag(Page.ALL_VISIBLE, visible);
        return visible;
    }

    /** The largest tuple that would fit, given that it needs a line pointer. */
    private static int freeBytes(Page page) {
        boolean noItemLeft = page.maxOffset() >= HeapTuple.MAX_PER_PAGE && !page.hasFlag(Page.HAS_FREE_LINES);
        return noItemLeft ? 0 : Math.max(0, page.gapBytes() - 4);
    }

    private void count(int block, int bytesFreed, int deadKept) {
        PagePlan plan = pruner.plan;
        totals.tuplesRemoved += plan.removedTuples;
        totals.tuplesLive += plan.remainingTuples - pruner.recentlyDeadTuples;
        totals.tuplesRecentlyDead += pruner.recentlyDeadTuples;
        totals.tuplesFrozen += pruner.frozenTuples;
        totals.deadItemsRemoved += plan.deadCount - deadKept;
        totals.deadItemsKept += deadKept;
        totals.bytesFreed += bytesFreed;
        totals.bytesFreedByCell[block / heap.blocksPerCell() - firstCell] += bytesFreed;
        totals.pagesCounted++;
        tally.note(block, plan.removedTuples, pruner.frozenTuples, plan.deadCount - deadKept, bytesFreed);
        if (!pruner.froze) {
            totals.oldestXminAge = Math.max(totals.oldestXminAge, plan.oldestXminAge);
        }
    }

    @Override
    public PageWatch watch() {
        return pruner.compactor.watch;
    }

    @Override
    public void endRun() {
        disposal.endRun();
        heap.totals().add(totals, firstCell);
        firstCell = NO_RUN;
    }

    @Override
    public Receipt receipt() {
        return tally;
    }

    @Override
    public void finish() {
        pruner.release();
    }
}
