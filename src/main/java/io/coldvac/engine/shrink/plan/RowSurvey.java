package io.coldvac.engine.shrink.plan;

import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.heap.LiveRows;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.page.ScanRange;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one scan that judges a heap's rows. Workers measure a slab of pages at a time, and the leader packs it. Beside the
 * map it keeps four bytes for each TOAST value of a table that has dropped columns.
 */
public final class RowSurvey {
    private final Fork heap;
    private final Supplier<LiveRows> judges;
    private final List<Column> columns;
    private final @Nullable IntPredicate wantedValues;
    private final @Nullable CompressedColumns compressed;
    private final HeapCensus census;
    private final IntStream.Builder toastValues = IntStream.builder();
    private volatile boolean heldBack;
    private boolean dropsToastValues;
    private int workersLaunched;

    /**
     * @param columns empty unless one is dropped
     * @param wantedValues for a TOAST table, the values to keep; null for all
     * @param compressed gets a sample of the rows; null if no index needs that
     */
    public RowSurvey(
            Fork heap,
            Supplier<LiveRows> judges,
            List<Column> columns,
            @Nullable IntPredicate wantedValues,
            @Nullable CompressedColumns compressed) {
        this.compressed = compressed;
        this.heap = heap;
        this.judges = judges;
        this.columns = columns;
        this.wantedValues = wantedValues;
        this.census = new HeapCensus(heap.blocks());
    }

    /** Empty if the horizon holds a row back. */
    public Optional<RowMap> run(PageStore store, int fillfactor, int maxHelpers, IntConsumer progress) {
        Packer packer = new Packer(heap.blocks(), fillfactor);
        for (long next = 0; next < heap.blocks(); next += RowMap.SLAB_BLOCKS) {
            int start = (int) next;
            Packer.@Nullable SourcePage[] pages =
                    new Packer.SourcePage[Math.min(RowMap.SLAB_BLOCKS, heap.blocks() - start)];
            ScanRange slab = new ScanRange(
                    heap, start, start + pages.length, _ -> !heldBack, () -> new Visitor(start, pages), progress);
            workersLaunched = Math.max(workersLaunched, store.scan(List.of(slab), maxHelpers));
            if (heldBack) {
                return Optional.empty();
            }
            packer.add(pages);
        }
        return Optional.of(packer.finish());
    }

    HeapCensus census() {
        return census;
    }

    int workersLaunched() {
        return workersLaunched;
    }

    /** Whether the move cuts a row off from a value in the TOAST table. */
    public boolean dropsToastValues() {
        return dropsToastValues;
    }

    /** The TOAST values that the rows refer to after the move. Null without dropped columns. To be asked once. */
    public @Nullable IntPredicate toastValues() {
        if (columns.isEmpty()) {
            return null;
        }
        int[] ids = toastValues.build().sorted().toArray();
        return id -> Arrays.binarySearch(ids, id) >= 0;
    }

    private final class Visitor implements PageVisitor {
        private final int firstBlock;
        private final Packer.@Nullable SourcePage[] pages;
        private final LiveRows rows = judges.get();
        private final @Nullable DroppedColumns dropped = columns.isEmpty() ? null : new DroppedColumns(columns);
        private final @Nullable TupleValues sample = compressed == null ? null : compressed.newReader();
        private final IntStream.Builder values = IntStream.builder();
        private final HeapCensus seen = new HeapCensus(heap.blocks());

        Visitor(int firstBlock, Packer.@Nullable SourcePage[] pages) {
            this.firstBlock = firstBlock;
            this.pages = pages;
        }

        @Override
        public boolean visit(int block, Page page) {
            if (page.isNew()) {
                seen.add(block, Page.BYTES, 0);
                return false;
            }
            int count = find(block, page);
            if (rows.isHeldBack()) {
                heldBack = true;
                return false;
            }
            Packer.SourcePage source = new Packer.SourcePage(count);
            int kept = 0;
            int liveBytes = 0;
            for (int row = 0; row < count; row++) {
                int linePointer = page.linePointer(rows.tuple(row));
                int at = LinePointer.offset(linePointer);
                // The first column of a TOAST table is the value's id.
                if (wantedValues == null || wantedValues.test(page.i32(at + HeapTuple.dataOffset(page, at)))) {
                    int room = Bytes.align(newLength(page, at, LinePointer.length(linePointer))) + Integer.BYTES;
                    source.add(rows.root(row), rows.tuple(row), room);
                    liveBytes += room;
                    kept++;
                }
            }
            if (compressed != null && sample != null && count > 0) {
                compressed.sample(sample, page, page.linePointer(rows.tuple(block % count)));
            }
            pages[block - firstBlock] = source;
            seen.add(block, page.gapBytes(), Page.BYTES - Page.HEADER_BYTES - page.gapBytes() - liveBytes);
            seen.count(kept, rows.deadTuples() + count - kept, rows.deadItems() + count - kept);
            return false;
        }

        private int find(int block, Page page) {
            try {
                return rows.find(page);
            } catch (ColdvacException e) {
                throw e.prefixed(heap.relation().name() + ", block " + block + ": ");
            }
        }

        private int newLength(Page page, int at, int length) {
            if (dropped == null) {
                return length;
            }
            int stripped = dropped.strip(page, at, length);
            dropped.forEachToastValue(page, values);
            return stripped > 0 ? stripped : length;
        }

        @Override
        public void finish() {
            census.add(seen);
            values.build().forEach(toastValues);
            dropsToastValues |= dropped != null && dropped.droppedToastValue();
        }
    }
}
