package io.coldvac.engine.vacuum;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.update.CatalogUpdate;
import io.coldvac.engine.custody.Admitted;
import io.coldvac.engine.custody.CatchUp;
import io.coldvac.engine.custody.FollowerPlan;
import io.coldvac.engine.custody.Work;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.stats.CumulativeStatistics;
import io.coldvac.engine.stats.VacuumedTable;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.Throttle;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.work.Workers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a job's tables side by side, then updates the catalogs. A damaged table does not stop the others. */
final class ClusterVacuum implements Work {
    private final Storage storage;
    private final Admitted admitted;
    private final Cluster cluster;
    private final VacuumRequest request;
    private final JobControl control;
    private final List<String> jobWarnings = new ArrayList<>();
    private final Map<Integer, TableFacts> results = new TreeMap<>();
    private final Map<Integer, List<String>> warnings = new TreeMap<>();
    private final Map<Integer, ColdvacException> failures = new TreeMap<>();
    private @Nullable Workload workload;
    private @Nullable FullJob full;

    /** Holds only once the job is committed. */
    private Optional<String> limitsWarning = Optional.empty();

    private boolean cancelled;
    private boolean recorded;

    ClusterVacuum(Storage storage, Admitted admitted, VacuumRequest request, JobControl control) {
        this.storage = storage;
        this.admitted = admitted;
        this.cluster = admitted.cluster();
        this.request = request;
        this.control = control;
    }

    @Override
    public Terms terms() {
        VacuumOptions options = request.options();
        return new Terms(control, options.scan(), options.wal(), options.ignoreInconsistency());
    }

    @Override
    public Selection select() {
        workload = new Workload(storage, cluster, request, control);
        List<Table> tables = workload.items().stream().map(Workload.Item::table).toList();
        full = request.options().full() ? new FullJob(storage, cluster, tables, request.options(), control) : null;
        return workload.selection().narrowedTo(tables);
    }

    private Workload workload() {
        return requireNonNull(workload);
    }

    @Override
    public Footprint footprint() {
        return workload().footprint(cluster.control());
    }

    /** The copy keeps out of the job's figures, but follows its limits. */
    @Override
    public Optional<Work> copyToMeasure() {
        ClusterVacuum copy = new ClusterVacuum(storage, admitted, request, new JobControl());
        copy.control.follow(control);
        copy.workload = workload;
        copy.full = full;
        return Optional.of(copy);
    }

    /** A cancelled job begins no table, and ends with a result like any other. */
    @Override
    public boolean reportsCancellation() {
        return true;
    }

    /** Throws only if the store itself has failed, or a shrink lacks room or was cut off. */
    @Override
    public FrozenLimits run(PageStore store, FollowerPlan followers) {
        jobWarnings.addAll(JobWarnings.before(admitted, followers));
        JobScope job = new JobScope(request, cluster, store, control);
        List<List<Workload.Item>> units = workload().units();
        control.plan(
                workload().items().size(),
                Workload.weightOf(workload().items()),
                request.options().analyze() && store.writes());
        try {
            for (List<List<Workload.Item>> round :
                    full == null ? List.of(units) : full.rounds(job, units, jobWarnings::add)) {
                runRound(job, round);
            }
        } catch (ColdvacException e) {
            if (e.code() != ErrorCode.CANCELLED) {
                throw e;
            }
            cancelled = true;
        }
        checkNoTableHalfMoved();
        control.beginFinishing();
        try {
            CatalogUpdate catalogs = new CatalogUpdate(cluster);
            results.values().forEach(facts -> facts.enterIn(catalogs));
            FrozenLimits limits = catalogs.apply(store);
            store.drain();
            recorded = true;
            if (!request.options().dryRun()) {
                limitsWarning = JobWarnings.ofLimits(cluster.control().limits(), limits, followers);
            }
            return limits;
        } catch (ColdvacException e) {
            noteFailure(store, workload().items().size(), e);
            return cluster.control().limits();
        }
    }

    /** An unfinished table is left out, so that autovacuum still finds it due. */
    @Override
    public void whenDurable(Path workDirectory) {
        if (recorded) {
            List<VacuumedTable> finished = finished().stream()
                    .map(facts -> new VacuumedTable(
                            facts.table(),
                            Math.max(0, Math.round(facts.liveTuples())),
                            facts.result().tuplesNotRemovable()))
                    .toList();
            new CumulativeStatistics(storage, cluster)
                    .enter(finished, workDirectory)
                    .ifPresent(jobWarnings::add);
        }
    }

    private void runRound(JobScope job, List<List<Workload.Item>> units) {
        try {
            Workers.run(
                    control,
                    Integer.MAX_VALUE,
                    units.size(),
                    unit -> units.get(unit).forEach(item -> vacuum(job, item)));
        } finally {
            if (full != null) {
                full.smallTables.finish(job.store());
            }
        }
    }

    private void vacuum(JobScope job, Workload.Item item) {
        control.checkCancelled();
        TableTracker tracker = new TableTracker(item.table(), item.weight(), control);
        control.begin(tracker);
        boolean ended = true;
        try {
            Consumer<String> warnings = text -> warn(item.position(), text);
            Supplier<TableFacts> plain = () -> vacuumPlainly(job, item, tracker, warnings);
            if (full == null) {
                keep(item, plain.get());
            } else {
                new TableShrink(job, full, item.table(), tracker).run(plain, warnings, facts -> keep(item, facts));
            }
        } catch (RuntimeException e) {
            checkNoTableHalfMoved();
            ColdvacException failure = ColdvacException.of(e);
            if (failure.code() == ErrorCode.CANCELLED) {
                ended = false;
                throw failure;
            }
            noteFailure(job.store(), item.position(), naming(item.table(), failure));
        } finally {
            if (!tracker.isInGroup()) {
                control.end(tracker, ended);
            }
        }
    }

    private TableFacts vacuumPlainly(
            JobScope job, Workload.Item item, TableTracker tracker, Consumer<String> warnings) {
        try (OpenForks forks = new OpenForks(job.store())) {
            TableVacuum vacuum = new TableVacuum(job, item.table(), forks, tracker, warnings);
            if (vacuum.isFailsafe()) {
                control.setThrottle(Throttle.NONE);
            }
            try {
                return vacuum.run();
            } catch (RuntimeException | OutOfMemoryError e) {
                vacuum.workSoFar().ifPresent(work -> keep(item, work));
                throw e;
            }
        }
    }

    private void checkNoTableHalfMoved() {
        if (full != null) {
            full.shrinker.checkWhole();
        }
    }

    private synchronized void keep(Workload.Item item, TableFacts work) {
        results.put(item.position(), work);
    }

    /** The error may be about an index or a TOAST table, whose name says little by itself. */
    private static ColdvacException naming(Table table, ColdvacException failure) {
        return failure.prefixed("Could not vacuum " + table.qualifiedName() + " in database "
                + table.database().name() + ". ");
    }

    private void noteFailure(PageStore store, int position, ColdvacException failure) {
        // Throws if it was the store that failed. Then no other table can be finished either.
        store.drain();
        synchronized (this) {
            failures.put(position, failure);
        }
    }

    private synchronized void warn(int position, String text) {
        warnings.computeIfAbsent(position, _ -> new ArrayList<>()).add(text);
    }

    /** One for all, since near wraparound it is usually every table. */
    private Optional<String> failsafeWarning() {
        List<String> names = results.values().stream()
                .map(TableFacts::result)
                .filter(result -> result.mode().equals("failsafe"))
                .map(RelationResult::name)
                .toList();
        return names.stream()
                .findFirst()
                .map(first ->
                        "Close to wraparound, the failsafe dropped the throttle, index vacuuming and truncation for "
                                + first + (names.size() == 1 ? "" : " and " + (names.size() - 1) + " more")
                                + ". Run another job to vacuum the indexes.");
    }

    List<TableFacts> finished() {
        return results.values().stream()
                .filter(facts -> recorded && !facts.result().unfinished())
                .toList();
    }

    boolean hasWorkToReport() {
        return !results.isEmpty();
    }

    /** The result of a job that failed as a whole. Its session has been closed, which recovers what was logged. */
    VacuumResult resultAfter(ColdvacException failure, long beganNanos) {
        List<String> allWarnings = new ArrayList<>(jobWarnings);
        standbyWarning().ifPresent(allWarnings::add);
        if (!recount()) {
            allWarnings.add(
                    "The figures include the job's last batches of pages, which may not have reached the disk.");
        }
        return result(List.of(failure), allWarnings, beganNanos);
    }

    /** Returns false if the files cannot say what became of the last changes. */
    private boolean recount() {
        if (results.values().stream().noneMatch(work -> work.isInDoubt(control))) {
            return true;
        }
        try {
            ControlFile controlFile =
                    requireNonNull(Admission.admit(storage, request.location()).control());
            try (PageStore recovered =
                    PageStore.readOnly(storage, controlFile, request.options().scan(), new WorkControl())) {
                results.replaceAll((_, work) -> work.isInDoubt(control) ? work.recounted(recovered) : work);
            }
            return true;
        } catch (ColdvacException stillFenced) {
            return false;
        }
    }

    /** The result of a job that was committed, or of a dry run. */
    VacuumResult result(long beganNanos) {
        List<String> allWarnings = new ArrayList<>(jobWarnings);
        standbyWarning().ifPresent(allWarnings::add);
        limitsWarning.ifPresent(allWarnings::add);
        return result(List.of(), allWarnings, beganNanos);
    }

    private Optional<String> standbyWarning() {
        return new CatchUp(storage, cluster).verdict(control.io().summary().walBytes());
    }

    private VacuumResult result(List<ColdvacException> jobFailures, List<String> allWarnings, long beganNanos) {
        allWarnings.addAll(workload().selection().warnings());
        for (String name : new TreeSet<>(request.options().tableParallel().keySet())) {
            if (workload().items().stream().noneMatch(item -> TablePlan.names(name, item.table()))) {
                allWarnings.add("tableParallel names " + name + ", which is not a table of this job.");
            }
        }
        failsafeWarning().ifPresent(allWarnings::add);
        warnings.values().forEach(allWarnings::addAll);
        List<ColdvacException> allFailures = new ArrayList<>(jobFailures);
        allFailures.addAll(workload().selection().failures());
        allFailures.addAll(failures.values());
        return new VacuumResult(
                results.values().stream()
                        .map(work -> (recorded ? work : work.unrecorded()).result())
                        .toList(),
                List.of(),
                allWarnings,
                allFailures,
                cancelled,
                request.options().dryRun(),
                control.io().summary(),
                (System.nanoTime() - beganNanos) / 1e6);
    }
}
