package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.check.CheckRun;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.BitmapTidStore;
import io.coldvac.engine.tid.DeadTidStore;
import io.coldvac.engine.tid.DeadTids;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/**
 * One scan of a table, which counts its rows, plays through their rewrite and remembers the slots that lead to none.
 *
 * <p>Workers measure the rows of one slice of blocks, and one thread then packs them in order. The dead slots take up to
 * 40 bytes a page. When they outgrow their memory, index entries into later blocks are taken to be dead by chance.
 */
final class HeapSurvey {
    /** 64 MB of heap, whose rows' lengths take at most 10 MB. */
    private static final int SLICE_BLOCKS = 8192;

    final HeapTally tally;
    final PageFiller packed;
    final PageFiller packedToast = new PageFiller(100);

    private final CheckRun run;
    private final Table table;
    private final List<Column> columns;
    private final DeadTidStore deadSlots;
    private final long memoryBytes;
    /** For GIN, whose size depends on the gaps between TIDs: the rows before each block, and its slots. */
    private final long[] rowsBefore;

    private final char[] slots;
    private final AtomicLong compressedPages = new AtomicLong();
    private int rememberedBlocks;
    private int usedBlocks;

    HeapSurvey(CheckRun run, Table table, List<Column> columns, Fork heap, long memoryBytes) {
        this.run = run;
        this.table = table;
        this.memoryBytes = memoryBytes;
        tally = new HeapTally(run.cluster, table);
        packed = new PageFiller(table.integerOption("fillfactor", 100));
        this.columns = columns;
        deadSlots = new BitmapTidStore(heap.blocks());
        boolean hasGin =
                table.indexes().stream().anyMatch(index -> index.handler().equals("ginhandler"));
        slots = new char[hasGin ? heap.blocks() : 0];
        rowsBefore = new long[slots.length + 1];
        for (long start = 0; start < heap.blocks(); start += SLICE_BLOCKS) {
            scanSlice(heap, (int) start, (int) Math.min(heap.blocks(), start + SLICE_BLOCKS));
        }
    }

    private void scanSlice(Fork heap, int start, int end) {
        if (!table.indexes().isEmpty() && deadSlots.bytes() < memoryBytes) {
            rememberedBlocks = end;
        }
        int[][] lengths = new int[end - start][];
        run.scan(List.of(run.counted(heap, start, end, () -> new Visitor(start, lengths))));
        for (int block = start; block < end; block++) {
            for (int length : lengths[block - start]) {
                if (length > 0) {
                    packed.addRow(length);
                    usedBlocks = block + 1;
                } else {
                    packedToast.addToasted(-length);
                }
            }
            if (block < slots.length) {
                rowsBefore[block + 1] = packed.rows();
            }
        }
    }

    /** What a vacuum leaves when it has cut off the empty tail. */
    int usedBlocks() {
        return usedBlocks;
    }

    /** Whether rows that only the server would compress fill over a tenth of the table. */
    boolean gainsByCompression() {
        return compressedPages.get() > usedBlocks / 10;
    }

    int rememberedBlocks() {
        return rememberedBlocks;
    }

    double keptShare() {
        long all = tally.liveTuples + tally.deadTuples + tally.deadItems;
        return all == 0 ? 0 : (double) packed.rows() / all;
    }

    /** For one thread. */
    LongPredicate kept() {
        DeadTids dead = deadSlots.reader();
        long share = (long) (keptShare() * (1 << 24));
        return tid ->
                Tid.block(tid) < rememberedBlocks ? !dead.contains(tid) : (tid * 0x9E3779B97F4A7C15L) >>> 40 < share;
    }

    /** About where a row goes, as {@code block << 11 | offset}. */
    long newPlace(long tid) {
        int block = Tid.block(tid);
        if (block < 0 || block >= slots.length || packed.rows() == 0) {
            return 0;
        }
        long onPage = rowsBefore[block + 1] - rowsBefore[block];
        long row = rowsBefore[block] + (Tid.offset(tid) - 1) * onPage / Math.max(1, slots[block]);
        long perPage = Math.ceilDiv(packed.rows(), packed.pages());
        return ((row / perPage) << 11) + row % perPage;
    }

    /** Notes for each page the new lengths of its kept rows, and as negative numbers those of their toasted values. */
    private final class Visitor implements PageVisitor {
        private final HeapTally own = new HeapTally(run.cluster, table);
        private final RowReform reform = new RowReform(table, columns);
        private final DeadTidStore.Writer writer = deadSlots.writer();
        private final long[] dead = new long[DeadTidStore.OFFSET_WORDS];
        private final int start;
        private final int[][] lengths;

        Visitor(int start, int[][] lengths) {
            this.start = start;
            this.lengths = lengths;
        }

        @Override
        public boolean visit(int block, Page page) {
            own.count(page);
            IntStream.Builder found = IntStream.builder();
            IntConsumer toasted = bytes -> found.add(-bytes);
            Arrays.fill(dead, 0);
            boolean anyDead = false;
            for (int item = 1, last = Math.min(page.maxOffset(), HeapTuple.MAX_PER_PAGE); item <= last; item++) {
                int linePointer = page.linePointer(item);
                if (own.keeps(item)) {
                    found.add(reform.length(
                            page, LinePointer.offset(linePointer), LinePointer.length(linePointer), toasted));
                } else if (LinePointer.state(linePointer) != LinePointer.UNUSED && !leadsToRow(page, item)) {
                    dead[item / Long.SIZE] |= 1L << item;
                    anyDead = true;
                }
            }
            lengths[block - start] = found.build().toArray();
            if (anyDead && block < rememberedBlocks) {
                writer.add(block, dead);
            }
            if (block < slots.length) {
                slots[block] = (char) page.maxOffset();
            }
            return false;
        }

        /** An index entry points at the start of a HOT chain, and stays if any of the chain's rows does. */
        private boolean leadsToRow(Page page, int root) {
            int last = page.maxOffset();
            int item = root;
            for (int steps = 0; steps < last && item >= 1 && item <= last; steps++) {
                int linePointer = page.linePointer(item);
                int state = LinePointer.state(linePointer);
                int at = LinePointer.offset(linePointer);
                if (own.keeps(item)) {
                    return true;
                } else if (state == LinePointer.REDIRECT) {
                    item = at;
                } else if (state == LinePointer.NORMAL
                        && (HeapTuple.infomask2(page, at) & HeapTuple.HOT_UPDATED) != 0) {
                    item = Tid.offset(HeapTuple.ctid(page, at));
                } else {
                    break;
                }
            }
            return false;
        }

        @Override
        public void finish() {
            writer.flush();
            tally.add(own);
            compressedPages.addAndGet(reform.compressedRows.pages());
        }
    }
}
