package io.coldvac.engine.heap;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.maps.FreeSpaceMap;
import io.coldvac.engine.maps.VisibilityMap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.page.ScanRange;
import io.coldvac.engine.tid.DeadTidStore;
import io.coldvac.engine.xact.TransactionStatus;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * One heap while it is vacuumed. It holds two bytes for each block, from which the visibility map and the free space
 * map are written at the end, so workers never share a page of either.
 */
public final class Heap {
    /** Beside the visibility map's two bits: the page has no item in use. */
    static final int EMPTY = 4;

    private static final int SCANNED = 8;
    private static final int MAX_CELLS = 256;
    private static final int SAMPLE_BLOCKS = 16_384;

    /** As in VACUUM, a shorter stretch is read all the same: that is nearly free, and may let relfrozenxid advance. */
    private static final int MIN_SKIP_BLOCKS = 32;

    private final Fork fork;
    private final Cutoffs cutoffs;
    private final TransactionStatus transactions;
    private final byte[] marks;
    private final byte[] freeSpace;
    private final int blocksPerCell;
    private final HeapTotals totals;
    private final BitSet skipped = new BitSet();
    private boolean skippedUnfrozen;

    /** {@code marks} and {@code freeSpace} are the maps as they stand, one byte for each block. */
    public Heap(Fork fork, Cutoffs cutoffs, TransactionStatus transactions, byte[] marks, byte[] freeSpace) {
        this.fork = fork;
        this.cutoffs = cutoffs;
        this.transactions = transactions;
        this.marks = marks;
        this.freeSpace = freeSpace;
        this.blocksPerCell = blocksPerCell(marks.length);
        this.totals = new HeapTotals(cells());
        fork.expectNoRereads();
    }

    /** Lets the scan skip all-visible pages, or only all-frozen ones. The last page is read, since it may be empty. */
    public void allowSkipping(boolean frozenOnly) {
        int needed = frozenOnly ? VisibilityMap.ALL_FROZEN : VisibilityMap.ALL_VISIBLE;
        for (int start = 0; start < blocks(); start++) {
            int end = start;
            boolean unfrozen = false;
            while (end < blocks() - 1 && (marks[end] & needed) != 0) {
                unfrozen |= (marks[end++] & VisibilityMap.ALL_FROZEN) == 0;
            }
            if (end - start >= MIN_SKIP_BLOCKS) {
                skipped.set(start, end);
                skippedUnfrozen |= unfrozen;
            }
            start = end;
        }
    }

    /** The only pass, for a table whose indexes are absent or will not be vacuumed. */
    public ScanRange scanOnce(DeadItems fate, IntConsumer progress) {
        return range(0, blocks(), block -> !skipped.get(block), () -> (_, _) -> fate, progress);
    }

    /** The first pass over some blocks, which collects their dead items in {@code round}. */
    public ScanRange scan(int start, int end, Round round, IntConsumer progress) {
        return range(start, end, block -> !skipped.get(block), () -> new DeadItemCollector(round), progress);
    }

    /** The second pass, over the pages that the round deferred. */
    public ScanRange vacuum(Round round, int end, DeadItems fate, IntConsumer progress) {
        return range(round.firstBlock(), end, round.store()::hasBlock, () -> confirming(round, fate), progress);
    }

    /** The indexes were cleaned of exactly the items in the store, so no other may be freed. */
    private static HeapVisitor.Disposal confirming(Round round, DeadItems fate) {
        long[] planned = new long[DeadTidStore.OFFSET_WORDS];
        long[] stored = new long[DeadTidStore.OFFSET_WORDS];
        return (block, plan) -> {
            plan.deadBitmap(planned);
            round.store().offsets(block, stored);
            if (!Arrays.equals(planned, stored)) {
                throw new CorruptPageException("the page changed between the scan and the heap vacuum");
            }
            return fate;
        };
    }

    private ScanRange range(
            int start, int end, IntPredicate wanted, Supplier<HeapVisitor.Disposal> disposals, IntConsumer progress) {
        Supplier<PageVisitor> visitors =
                () -> new HeapVisitor(this, new HeapPruner(cutoffs, transactions.reader()), disposals.get());
        return new ScanRange(fork, start, end, wanted, visitors, progress);
    }

    /** One past the last block that the scan found in use. Skipped blocks after it may be in use too. */
    public int knownUsedBlocks() {
        int end = blocks();
        while (end > 0 && (marks[end - 1] & (SCANNED | EMPTY)) != SCANNED) {
            end--;
        }
        return end;
    }

    /** One past the last block in use. Reads skipped pages, backwards, as far as it must. */
    public int usedBlocks(PageStore store) {
        int end = blocks();
        for (int window = ScanOptions.RUN_BLOCKS; ; window = Math.min(2 * window, 1 << 14)) {
            while (end > 0 && (marks[end - 1] & EMPTY) != 0) {
                end--;
            }
            if (end == 0 || (marks[end - 1] & SCANNED) != 0) {
                return end;
            }
            int start = Math.max(0, end - window) & -ScanOptions.RUN_BLOCKS;
            store.scan(
                    List.of(new ScanRange(
                            fork,
                            start,
                            end,
                            block -> (marks[block] & SCANNED) == 0,
                            () -> this::noteIfEmpty,
                            _ -> {})),
                    0);
        }
    }

    private boolean noteIfEmpty(int block, Page page) {
        boolean empty = true;
        for (int offset = page.maxOffset(); empty && offset > 0; offset--) {
            empty = LinePointer.state(page.linePointer(offset)) == LinePointer.UNUSED;
        }
        marks[block] = (byte) (marks[block] | SCANNED | (empty ? EMPTY : 0));
        return false;
    }

    /** Estimates the tuples on the skipped pages from an even sample of them. They are all-visible, so all are live. */
    public double sampleSkippedTuples(PageStore store) {
        int stride = Math.max(1, Math.ceilDiv(skipped.cardinality(), SAMPLE_BLOCKS));
        long[] pagesAndTuples = new long[2];
        PageVisitor counter = (_, page) -> {
            pagesAndTuples[0]++;
            for (int offset = page.maxOffset(); offset > 0; offset--) {
                pagesAndTuples[1] += LinePointer.state(page.linePointer(offset)) == LinePointer.NORMAL ? 1 : 0;
            }
            return false;
        };
        IntPredicate wanted = block -> block % stride == 0 && skipped.get(block);
        store.scan(List.of(new ScanRange(fork, 0, blocks(), wanted, () -> counter, _ -> {})), 0);
        return (double) pagesAndTuples[1] * skipped.cardinality() / Math.max(1, pagesAndTuples[0]);
    }

    /** How many of the first {@code blocks} have the visibility map's {@code bit}. */
    public int countMarked(int blocks, int bit) {
        return VisibilityMap.count(marks, blocks, bit);
    }

    /** The pages that have been read so far. */
    public int visitedBlocks() {
        return countMarked(blocks(), SCANNED);
    }

    /** The length before any truncation. */
    public int blocks() {
        return marks.length;
    }

    public int scannedBlocks() {
        return blocks() - skipped.cardinality();
    }

    /** Whether a skipped page may hold an unfrozen tuple, so that relfrozenxid has to stay. */
    public boolean skippedUnfrozen() {
        return skippedUnfrozen;
    }

    public HeapTotals totals() {
        return totals;
    }

    /** The heap is reported in at most 256 cells of this many blocks. */
    public int blocksPerCell() {
        return blocksPerCell;
    }

    public static int blocksPerCell(int blocks) {
        return Math.max(1, Math.ceilDiv(blocks, MAX_CELLS));
    }

    int cells() {
        return Math.ceilDiv(blocks(), blocksPerCell);
    }

    Fork fork() {
        return fork;
    }

    boolean isAllVisible(int block) {
        return (marks[block] & VisibilityMap.ALL_VISIBLE) != 0;
    }

    void record(int block, int pageMarks, int freeBytes) {
        marks[block] = (byte) (pageMarks | SCANNED);
        freeSpace[block] = FreeSpaceMap.category(freeBytes);
    }

    void defer(int block) {
        marks[block] = SCANNED;
    }
}
