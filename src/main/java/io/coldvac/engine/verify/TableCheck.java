package io.coldvac.engine.verify;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.check.CheckRun;
import io.coldvac.engine.check.VisibilityBits;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.ScanRange;
import io.coldvac.engine.relation.RelationFile;
import java.util.ArrayList;
import java.util.List;

/**
 * The check of one table with its maps and indexes.
 *
 * <p>The heap is read once, and the slots that index entries may point at are remembered. When they outgrow their
 * memory, the indexes are checked against the blocks so far and the heap scan goes on: a very large table costs more
 * passes over its indexes, never more memory.
 */
final class TableCheck {
    /**
     * @param slotBytes the memory after which a window ends
     * @param sliceBlocks the step by which a window grows, in whole runs
     */
    record Limits(long slotBytes, int sliceBlocks) {}

    private final CheckRun run;
    private final Table table;
    private final Findings findings;
    private final Limits limits;
    private final List<IndexCheck> indexes = new ArrayList<>();
    private long pages;

    TableCheck(CheckRun run, Table table, Findings findings, Limits limits) {
        this.run = run;
        this.table = table;
        this.findings = findings;
        this.limits = limits;
    }

    /** Returns how many pages it checked. */
    long run() {
        checkFrozenXid();
        try {
            for (Index index : table.indexes()) {
                attempt(() -> indexes.add(new IndexCheck(run, table, index, findings)));
                attempt(() -> checkMap(index.file(), ForkType.FREE_SPACE_MAP, 0));
            }
            attempt(this::checkHeapAndIndexes);
        } finally {
            indexes.forEach(IndexCheck::close);
        }
        return pages;
    }

    /** Damage that ends one step leaves the others to be taken. */
    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (ColdvacException damage) {
            findings.add(table.database().name(), damage);
        }
    }

    private void checkFrozenXid() {
        int frozenXid = table.frozenXid();
        int nextXid = run.cluster.control().nextXid();
        if (Xids.precedes(nextXid, frozenXid)) {
            reportFrozenXid("lies past the next transaction, " + Xids.toString(nextXid));
        } else if (Xids.isNormal(frozenXid)
                && Xids.precedes(frozenXid, table.database().frozenXid())) {
            reportFrozenXid("is older than its database's datfrozenxid "
                    + Xids.toString(table.database().frozenXid())
                    + ", so PostgreSQL may discard the status of its rows");
        }
    }

    private void reportFrozenXid(String what) {
        String message = table.qualifiedName() + ": relfrozenxid " + Xids.toString(table.frozenXid()) + " " + what
                + ". Vacuum the table with freeze and disablePageSkipping.";
        findings.add(new Finding(
                Finding.Type.CATALOG, table.database().name(), table.qualifiedName(), null, null, null, message));
    }

    private void checkHeapAndIndexes() {
        try (Fork heap = run.open(table.file(), table.pages());
                Fork map = run.store.open(table.file(), ForkType.VISIBILITY_MAP)) {
            int next = 0;
            do {
                RootSlots slots = new RootSlots(next, limits.sliceBlocks());
                while (next < heap.blocks() && (next == slots.start() || slots.bytes() < limits.slotBytes())) {
                    next = checkSlice(heap, map, next, slots);
                }
                run.scan(indexes.stream()
                        .map(index -> index.pass(slots, heap.blocks()))
                        .toList());
                indexes.forEach(index -> attempt(index::checkLinks));
            } while (next < heap.blocks());
            pages += heap.blocks()
                    + indexes.stream().mapToLong(IndexCheck::blocks).sum();
            checkMap(table.file(), ForkType.VISIBILITY_MAP, heap.blocks());
            checkMap(table.file(), ForkType.FREE_SPACE_MAP, heap.blocks());
        }
    }

    /** Returns where the slice ends. */
    private int checkSlice(Fork heap, Fork map, int start, RootSlots slots) {
        int end = (int) Math.min(heap.blocks(), (long) start + limits.sliceBlocks());
        RootSlots.Slice slice = indexes.isEmpty() ? null : slots.extendTo(end);
        run.scan(List.of(run.counted(
                heap,
                start,
                end,
                () -> new HeapChecker(run.cluster, table, heap, new VisibilityBits(map), slice, findings))));
        return end;
    }

    private void checkMap(RelationFile file, ForkType type, int heapBlocks) {
        try (Fork map = run.store.open(file, type)) {
            run.store.scan(ScanRange.whole(
                    map, () -> new MapChecker(map, table.database().name(), heapBlocks, findings)));
            pages += map.blocks();
        }
    }
}
