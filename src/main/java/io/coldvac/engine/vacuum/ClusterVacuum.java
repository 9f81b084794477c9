package io.coldvac.engine.vacuum;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.CatalogUpdate;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.work.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** Runs a job's tables side by side, then updates the catalogs. A damaged table does not stop the others. */
final class ClusterVacuum {
    private final JobScope job;
    private final Workload workload;
    private final Map<Integer, TableWork> results = new TreeMap<>();
    private final Map<Integer, List<String>> warnings = new TreeMap<>();
    private final Map<Integer, ColdvacException> failures = new TreeMap<>();
    private boolean cancelled;
    private boolean recorded;

    ClusterVacuum(VacuumRequest request, Cluster cluster, Workload workload, PageStore store, JobControl control) {
        this.job = new JobScope(request, cluster, store, control, new CatalogUpdate(cluster));
        this.workload = workload;
    }

    /** Returns the limits for PostgreSQL to start from. Throws only if the store itself has failed. */
    FrozenLimits run() {
        List<List<Workload.Item>> units = workload.units();
        job.control().plan(workload.items().size(), Workload.weightOf(workload.items()));
        try {
            Workers.run(
                    job.control(),
                    Integer.MAX_VALUE,
                    units.size(),
                    unit -> units.get(unit).forEach(this::vacuum));
        } catch (ColdvacException e) {
            if (e.code() != ErrorCode.CANCELLED) {
                throw e;
            }
            cancelled = true;
        }
        job.control().beginFinishing();
        try {
            FrozenLimits limits =
                    results.values().stream().allMatch(work -> work.result().unfinished())
                            ? job.cluster().control().limits()
                            : job.catalogs().apply(job.store());
            job.store().drain();
            recorded = true;
            return limits;
        } catch (ColdvacException e) {
            noteFailure(workload.items().size(), e);
            return job.cluster().control().limits();
        }
    }

    private void vacuum(Workload.Item item) {
        job.control().checkCancelled();
        TableTracker tracker =
                new TableTracker(item.table(), item.weight(), job.control().io());
        job.control().begin(tracker);
        boolean ended = true;
        try (OpenForks forks = new OpenForks(job.store())) {
            TableVacuum vacuum =
                    new TableVacuum(job, item.table(), forks, tracker, text -> warn(item.position(), text));
            try {
                keep(item, vacuum.run());
            } catch (RuntimeException | OutOfMemoryError e) {
                vacuum.workSoFar().ifPresent(work -> keep(item, work));
                throw e;
            }
        } catch (RuntimeException e) {
            ColdvacException failure = ColdvacException.of(e);
            if (failure.code() == ErrorCode.CANCELLED) {
                ended = false;
                throw failure;
            }
            noteFailure(item.position(), naming(item.table(), failure));
        } finally {
            job.control().end(tracker, ended);
        }
    }

    private synchronized void keep(Workload.Item item, TableWork work) {
        results.put(item.position(), work);
    }

    /** The error may be about an index or a TOAST table, whose name says little by itself. */
    private static ColdvacException naming(Table table, ColdvacException failure) {
        return failure.prefixed("Could not vacuum " + table.qualifiedName() + " in database "
                + table.database().name() + ". ");
    }

    private void noteFailure(int position, ColdvacException failure) {
        // Throws if it was the store that failed. Then no other table can be finished either.
        job.store().drain();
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
                .map(TableWork::result)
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

    boolean hasWorkToReport() {
        return !results.isEmpty();
    }

    /** The result of a job that failed as a whole. Its session has been closed, which recovers what was logged. */
    VacuumResult resultAfter(ColdvacException failure, Storage storage, List<String> jobWarnings, long beganNanos) {
        List<String> allWarnings = new ArrayList<>(jobWarnings);
        if (!recount(storage)) {
            allWarnings.add(
                    "The figures include the job's last batches of pages, which may not have reached the disk.");
        }
        return result(List.of(failure), allWarnings, beganNanos);
    }

    /** Returns false if the files cannot say what became of the last changes. */
    private boolean recount(Storage storage) {
        if (results.values().stream().noneMatch(work -> work.isInDoubt(job.control()))) {
            return true;
        }
        try {
            ControlFile control = requireNonNull(
                    Admission.admit(storage, job.request().location()).control());
            try (PageStore recovered =
                    PageStore.readOnly(storage, control, job.options().scan(), new WorkControl())) {
                results.replaceAll((_, work) -> work.isInDoubt(job.control()) ? work.recounted(recovered) : work);
            }
            return true;
        } catch (ColdvacException stillFenced) {
            return false;
        }
    }

    /** {@code jobWarnings} come before those of the tables. */
    VacuumResult result(List<String> jobWarnings, long beganNanos) {
        return result(List.of(), jobWarnings, beganNanos);
    }

    private VacuumResult result(List<ColdvacException> jobFailures, List<String> jobWarnings, long beganNanos) {
        List<String> allWarnings = new ArrayList<>(jobWarnings);
        allWarnings.addAll(workload.selection().warnings());
        for (String name : new TreeSet<>(job.options().tableParallel().keySet())) {
            if (workload.items().stream().noneMatch(item -> TablePlan.names(name, item.table()))) {
                allWarnings.add("tableParallel names " + name + ", which is not a table of this job.");
            }
        }
        failsafeWarning().ifPresent(allWarnings::add);
        warnings.values().forEach(allWarnings::addAll);
        List<ColdvacException> allFailures = new ArrayList<>(jobFailures);
        allFailures.addAll(workload.selection().failures());
        allFailures.addAll(failures.values());
        return new VacuumResult(
                results.values().stream()
                        .map(work -> (recorded ? work : work.unrecorded()).result())
                        .toList(),
                allWarnings,
                allFailures,
                cancelled,
                job.options().dryRun(),
                job.control().io().summary(),
                (System.nanoTime() - beganNanos) / 1e6);
    }
}
