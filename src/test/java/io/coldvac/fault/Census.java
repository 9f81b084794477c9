package io.coldvac.fault;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.page.ScanRange;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.xact.TransactionStatus;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * What must outlive any fault. Verify shows that a cluster is consistent; this shows that it is the same cluster.
 *
 * @param rows for each table, a digest of the place and the data of every live tuple
 * @param entries for each index, how many entries point at each heap slot
 */
record Census(Map<String, Long> rows, Map<String, short[]> entries) {
    /** A vacuum rewrites some columns of these in place. */
    private static final Set<String> EDITED_CATALOGS = Set.of("pg_class", "pg_database");

    private static final int SLOTS_PER_BLOCK = HeapTuple.MAX_PER_PAGE + 1;

    static Census take(Storage storage, CheckRequest scope) {
        Cluster cluster = Admission.open(storage, scope.location());
        Census census = new Census(new TreeMap<>(), new TreeMap<>());
        WorkControl serial = new WorkControl();
        serial.setWorkerLimit(1);
        try (PageStore store = PageStore.readOnly(storage, cluster.control(), ScanOptions.DEFAULT, serial)) {
            for (Table table :
                    cluster.select(scope.database(), scope.tables(), true).tables()) {
                try (Fork heap = store.open(table.file(), ForkType.MAIN)) {
                    String prefix = table.database().name() + ":";
                    census.rows.put(prefix + table.qualifiedName(), digest(cluster, store, heap, table));
                    for (Index index : table.indexes()) {
                        census.entries.put(prefix + index.qualifiedName(), count(cluster, store, index, heap.blocks()));
                    }
                }
            }
        }
        return census;
    }

    private static long digest(Cluster cluster, PageStore store, Fork heap, Table table) {
        TransactionStatus.Reader status = cluster.transactions().reader();
        CRC32C crc = new CRC32C();
        long[] digest = {0};
        store.scan(ScanRange.whole(heap, () -> (block, page) -> {
            for (int item = 1; item <= page.maxOffset(); item++) {
                int linePointer = page.linePointer(item);
                int at = LinePointer.offset(linePointer);
                if (LinePointer.state(linePointer) == LinePointer.NORMAL && isLive(status, page, at)) {
                    int skip = HeapTuple.dataOffset(page, at);
                    int length = EDITED_CATALOGS.contains(table.name())
                            ? Integer.BYTES
                            : LinePointer.length(linePointer) - skip;
                    crc.reset();
                    crc.update(page.bytes().asSlice(at + skip, length).toArray(ValueLayout.JAVA_BYTE));
                    digest[0] += (crc.getValue() + 1) * (2 * Tid.of(block, item) + 1);
                }
            }
            return false;
        }));
        return digest[0];
    }

    /** Ignores the hint bits, which the engine may have got wrong, but for the frozen mark. */
    private static boolean isLive(TransactionStatus.Reader status, Page page, int at) {
        int infomask = HeapTuple.infomask(page, at);
        int xmax = HeapTuple.isLockOnly(infomask) ? Xids.INVALID : HeapTuple.xmax(page, at);
        int updater = xmax != Xids.INVALID && (infomask & HeapTuple.XMAX_IS_MULTI) != 0 ? status.updater(xmax) : xmax;
        boolean frozen = (infomask & HeapTuple.XMIN_FROZEN) == HeapTuple.XMIN_FROZEN;
        return (frozen || isCommitted(status, HeapTuple.xmin(page, at))) && !isCommitted(status, updater);
    }

    private static boolean isCommitted(TransactionStatus.Reader status, int xid) {
        return Xids.isNormal(xid) ? status.isCommitted(xid) : xid != Xids.INVALID;
    }

    private static short[] count(Cluster cluster, PageStore store, Index index, int heapBlocks) {
        short[] counts = new short[heapBlocks * SLOTS_PER_BLOCK];
        ControlFile control = cluster.control();
        try (Fork fork = store.open(index.file(), ForkType.MAIN)) {
            IndexContext context =
                    new IndexContext(store, fork, control.version(), control.nextXid(), control.nextFullXid(), 0, 0);
            IndexReader reader =
                    IndexMethods.byHandler(index.handler()).orElseThrow().reader(context);
            store.scan(ScanRange.whole(
                    fork,
                    () -> reader.visitor((_, tids, count) -> {
                        for (int i = 0; i < count; i++) {
                            counts[Tid.block(tids[i]) * SLOTS_PER_BLOCK + Tid.offset(tids[i])]++;
                        }
                    })));
        }
        return counts;
    }

    /** The indexes that have lost an entry which {@code needed} has. */
    List<String> indexesShortOf(Census needed) {
        return needed.entries.entrySet().stream()
                .filter(index -> isShort(Objects.requireNonNull(entries.get(index.getKey())), index.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static boolean isShort(short[] actual, short[] needed) {
        return IntStream.range(0, needed.length)
                .anyMatch(slot -> needed[slot] > (slot < actual.length ? actual[slot] : 0));
    }
}
