package io.coldvac.engine.check;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.custody.Custody;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.page.ScanRange;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.work.IoSummary;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.work.Workers;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** What verify and inspect share: a read-only custody, the choice of tables, the workers and the progress. */
public final class CheckRun {
    public final Cluster cluster;
    public final PageStore store;

    private final CheckRequest request;
    private final WorkControl control;
    private final CheckProgress progress;
    private final long startNanos;
    private final SortedSet<String> warnings = new ConcurrentSkipListSet<>();

    private CheckRun(
            Cluster cluster,
            PageStore store,
            CheckRequest request,
            WorkControl control,
            CheckProgress progress,
            long startNanos) {
        this.cluster = cluster;
        this.store = store;
        this.request = request;
        this.control = control;
        this.progress = progress;
        this.startNanos = startNanos;
    }

    public static <T> T call(
            Storage storage,
            CheckRequest request,
            WorkControl control,
            CheckProgress progress,
            Function<CheckRun, T> check) {
        long startNanos = System.nanoTime();
        return Custody.read(storage, request.location(), "check", admitted -> {
            Cluster cluster = admitted.cluster();
            try (PageStore store = PageStore.readOnly(storage, cluster.control(), request.scan(), control)) {
                CheckRun run = new CheckRun(cluster, store, request, control, progress, startNanos);
                run.warnings.addAll(admitted.warnings());
                return check.apply(run);
            }
        });
    }

    public Selection select() {
        Selection selection = cluster.select(request.database(), request.tables(), true);
        warnings.addAll(selection.warnings());
        warnings.addAll(cluster.settings().warnings());
        return selection;
    }

    /** Calls {@code task} with the place of each table in the list, several at a time. */
    public void forEach(List<Table> tables, IntConsumer task) {
        long estimate = 0;
        for (Table table : tables) {
            estimate += estimate(table.pages());
            estimate += table.indexes().stream()
                    .mapToLong(index -> estimate(index.pages()))
                    .sum();
        }
        progress.start(tables.size(), estimate);
        Workers.run(control, Integer.MAX_VALUE, tables.size(), i -> {
            progress.beginTable(tables.get(i).qualifiedName());
            task.accept(i);
            progress.endTable();
        });
    }

    private static long estimate(int relpages) {
        return Math.max(0, relpages);
    }

    /** Opens a main fork that the catalogs say has {@code relpages}. */
    public Fork open(RelationFile file, int relpages) {
        progress.correctTotal(-estimate(relpages));
        Fork fork = store.open(file, ForkType.MAIN);
        progress.correctTotal(fork.blocks());
        return fork;
    }

    /** A range of a fork from {@link #open} that counts towards the job's progress. */
    public ScanRange counted(Fork fork, int start, int end, Supplier<PageVisitor> visitors) {
        return new ScanRange(fork, start, end, _ -> true, visitors, progress::addDone);
    }

    public void scan(List<ScanRange> ranges) {
        store.scan(ranges, Integer.MAX_VALUE);
    }

    /** Empty, with a warning, if coldvac does not know the index's pages. */
    public Optional<IndexReader> reader(Table table, Index index, Fork fork) {
        Optional<String> unknown = IndexMethods.unknownType(store, index);
        if (unknown.isPresent()) {
            warn("Index " + index.qualifiedName() + " in database "
                    + table.database().name() + " is of type " + unknown.get()
                    + ", whose contents coldvac cannot read.");
            return Optional.empty();
        }
        ControlFile controlFile = cluster.control();
        int horizon = cluster.horizon().xidFor(table.file().table());
        return IndexMethods.byHandler(index.handler())
                .map(known -> known.reader(new IndexContext(
                        store, fork, controlFile.version(), horizon, controlFile.nextFullXid(), 0, 0)));
    }

    public void warn(String warning) {
        warnings.add(warning);
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    public IoSummary io() {
        return control.io().summary();
    }

    public double elapsedMillis() {
        return (System.nanoTime() - startNanos) / 1e6;
    }
}
