package io.coldvac.engine.index;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.catalog.column.Columns;
import io.coldvac.engine.catalog.column.KeyOrder;
import io.coldvac.engine.catalog.column.KeyOrders;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.log.Logs;
import io.coldvac.engine.log.RedoLog;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.page.ScanRange;
import io.coldvac.engine.tid.TidMap;
import io.coldvac.engine.work.IoCounters;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** One index of a stopped cluster's database {@code postgres}, to be read, patched and vacuumed by itself. */
final class StoredIndex {
    private static final Storage STORAGE = new FileStorage();

    /** What the index's reader found. {@code tids} is sorted. */
    @SuppressWarnings("ArrayRecordComponent") // Boxing so many TIDs would take most of the tests' time.
    record Contents(long[] tids, List<String> faults, Map<String, Number> figures) {
        long figure(String name) {
            return requireNonNull(figures.get(name), name).longValue();
        }
    }

    /** The pages of one batch, by block. */
    record Step(Map<Integer, byte[]> pages) {}

    /** The outcome of a vacuum, and the batches by which it got there. */
    record Run(IndexStats stats, List<Step> steps) {}

    private final Path dataDirectory;
    private final Cluster cluster;
    private final ControlFile control;
    private final Index index;
    private final IndexMethod method;
    private long workMemBytes = 64L << 20;

    StoredIndex(TestCluster stopped, String name) {
        dataDirectory = stopped.dataDirectory();
        cluster = Admission.open(STORAGE, ClusterLocation.of(dataDirectory));
        control = cluster.control();
        index = cluster.tables(cluster.database("postgres")).stream()
                .flatMap(table -> table.indexes().stream())
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow();
        method = IndexMethods.byHandler(index.handler()).orElseThrow();
    }

    void limitMemory(long bytes) {
        workMemBytes = bytes;
    }

    Contents read() {
        LongStream.Builder tids = LongStream.builder();
        List<String> faults = new ArrayList<>();
        try (PageStore store = PageStore.readOnly(STORAGE, control, ScanOptions.DEFAULT, workers(1));
                Fork fork = store.open(index.file(), ForkType.MAIN)) {
            IndexReader reader = method.reader(context(store, fork, control.nextXid()));
            store.scan(ScanRange.whole(
                    fork,
                    () -> reader.visitor(
                            (_, found, count) -> Arrays.stream(found, 0, count).forEach(tids))));
            reader.checkLinks((block, what) -> faults.add("block " + block + ": " + what));
            return new Contents(tids.build().sorted().toArray(), faults, reader.figures());
        }
    }

    /** One round for each of {@code rounds}, with the horizon held back by {@code horizonAge} transactions. */
    Run vacuum(int threads, int horizonAge, LongPredicate... rounds) {
        List<Step> steps = new ArrayList<>();
        ScanOptions smallChunks = new ScanOptions(ScanOptions.RUN_BLOCKS, 4, ScanOptions.RUN_BLOCKS, 64L << 20);
        try (PageStore store = PageStore.writing(
                        STORAGE,
                        control,
                        smallChunks,
                        workers(threads),
                        dataDirectory,
                        new Logs(recorder(steps), null, () -> {}, new IoCounters()));
                Fork fork = store.open(index.file(), ForkType.MAIN)) {
            IndexVacuum vacuum = method.vacuum(context(store, fork, control.nextXid() - horizonAge));
            for (LongPredicate isDead : rounds) {
                vacuum.beginRound();
                store.scan(ScanRange.whole(fork, () -> vacuum.visitor(isDead::test)));
                vacuum.finishRound(() -> isDead::test);
            }
            IndexStats stats = vacuum.cleanup();
            store.settle();
            return new Run(stats, steps);
        }
    }

    RewriteStats measure(TidMap map) {
        return rewrite(map, NewFork.discarding(workers(1)));
    }

    /** Puts a rewrite of this index in the place of {@code replaced}, having checked that it is as it was measured. */
    void rewrite(TidMap map, StoredIndex replaced) throws IOException {
        Path file = replaced.index.file().path();
        Path fresh = file.resolveSibling("rewritten");
        NewFork.Destination destination =
                new NewFork.Destination(STORAGE, control, _ -> fresh, file, control.checkpointLsn(), (_, _) -> {});
        try (NewFork target = NewFork.writing(destination, workers(1))) {
            RewriteStats stats = rewrite(map, target);
            target.finish();
            assertThat(stats).isEqualTo(measure(map));
            assertThat(fresh).hasSize((long) stats.blocks() * Page.BYTES);
        }
        STORAGE.rename(fresh, file);
        STORAGE.delete(replaced.index.file().segmentPath(ForkType.FREE_SPACE_MAP, 0));
    }

    private RewriteStats rewrite(TidMap map, NewFork target) {
        List<Column> columns = Columns.read(cluster, cluster.database("postgres"), Set.of(index.oid()))
                .get(index.oid());
        List<KeyOrder> orders = KeyOrders.read(cluster, cluster.database("postgres"), List.of(index))
                .getOrDefault(index.oid(), List.of());
        IndexShape shape = IndexShape.of(index, requireNonNull(columns)).sortedBy(orders);
        try (PageStore store = PageStore.readOnly(STORAGE, control, ScanOptions.DEFAULT, workers(1));
                Fork fork = store.open(index.file(), ForkType.MAIN)) {
            return requireNonNull(method.rewrite()).run(new RewriteSource(fork, shape, map), target);
        }
    }

    private IndexContext context(PageStore store, Fork fork, int horizon) {
        return new IndexContext(
                store, fork, control.version(), horizon, control.nextFullXid(), Integer.MAX_VALUE, workMemBytes);
    }

    private static WorkControl workers(int threads) {
        WorkControl control = new WorkControl();
        control.setWorkerLimit(threads);
        return control;
    }

    private static RedoLog recorder(List<Step> steps) {
        return batch -> () -> {
            Map<Integer, byte[]> pages = new TreeMap<>();
            for (int i = 0; i < batch.count(); i++) {
                pages.put(batch.block(i), batch.page(i).bytes().toArray(ValueLayout.JAVA_BYTE));
            }
            steps.add(new Step(pages));
            return 0;
        };
    }

    byte[] bytes() throws IOException {
        return Files.readAllBytes(index.file().path());
    }

    void restore(byte[] bytes) throws IOException {
        Files.write(index.file().path(), bytes);
    }

    void apply(Step step) throws IOException {
        patch((block, page) -> {
            byte[] image = step.pages().get(block);
            if (image != null) {
                page.bytes().copyFrom(MemorySegment.ofArray(image));
            }
        });
    }

    /** Lets {@code change} see each page in turn, and keeps the checksums right. */
    void patch(BiConsumer<Integer, Page> change) throws IOException {
        byte[] bytes = bytes();
        Page page = Page.allocate();
        for (int block = 0; block < bytes.length / Page.BYTES; block++) {
            MemorySegment stored = MemorySegment.ofArray(bytes).asSlice((long) block * Page.BYTES, Page.BYTES);
            page.bytes().copyFrom(stored);
            change.accept(block, page);
            if (control.hasChecksums() && !page.isNew()) {
                page.setChecksum(PageChecksum.compute(page, block));
            }
            stored.copyFrom(page.bytes());
        }
        restore(bytes);
    }
}
