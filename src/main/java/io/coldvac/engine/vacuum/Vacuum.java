package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.custody.Admitted;
import io.coldvac.engine.custody.CheckedWork;
import io.coldvac.engine.custody.Custody;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.ListingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.server.RunOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.EngineThreads;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The engine's entry: one vacuum job on one stopped cluster, from admission to the lifted fence. */
public final class Vacuum {
    private final Storage storage;
    private final @Nullable RunOptions postgres;

    /** Refuses {@code analyze}. */
    public Vacuum(Storage storage) {
        this(storage, null);
    }

    /** @param postgres how PostgreSQL is run for {@code analyze}; null if it must not be */
    public Vacuum(Storage storage, @Nullable RunOptions postgres) {
        this.storage = storage;
        this.postgres = postgres;
    }

    /**
     * Returns when the result is durable. A cancellation is in the result, and so is a failure once there is work to report.
     *
     * @throws ColdvacException if the job is refused, or failed before it had done anything
     */
    public VacuumResult run(VacuumRequest request, JobControl control) {
        long began = System.nanoTime();
        Integer parallel = request.options().parallel();
        if (parallel != null) {
            control.suggestWorkerLimit((int) Math.min(Integer.MAX_VALUE, parallel + 1L));
        }
        request.options().tableParallel().keySet().forEach(SqlName::parse);
        AnalyzeStep analyze = request.options().analyze() ? new AnalyzeStep(storage, request, control, postgres) : null;
        return EngineThreads.call(control, () -> {
            ListingStorage files = new ListingStorage(storage);
            if (request.options().dryRun()) {
                return Custody.read(
                        files,
                        request.location(),
                        "dry run",
                        admitted -> dryRun(files, admitted, request, control, analyze, began));
            }
            if (analyze != null) {
                analyze.finishInterrupted();
            }
            try (Custody custody = Custody.exclusive(files, request.location())) {
                return write(files, custody, request, control, analyze, began);
            }
        });
    }

    private VacuumResult dryRun(
            ListingStorage files,
            Admitted admitted,
            VacuumRequest request,
            JobControl control,
            @Nullable AnalyzeStep analyze,
            long began) {
        if (analyze != null) {
            analyze.check(admitted.cluster());
        }
        ClusterVacuum vacuum = new ClusterVacuum(files, admitted, request, control);
        files.whileSoleWriter(() -> CheckedWork.dryRun(files, admitted, vacuum));
        VacuumResult result = Todos.found(storage, request, vacuum.finished(), vacuum.result(began));
        return analyze == null || result.cancelled()
                ? result
                : analyze.dryRun(admitted.cluster(), finishedTables(vacuum), result);
    }

    private VacuumResult write(
            ListingStorage files,
            Custody custody,
            VacuumRequest request,
            JobControl control,
            @Nullable AnalyzeStep analyze,
            long began) {
        Admitted admitted = custody.recoverAndAdmit(control);
        if (analyze != null) {
            analyze.check(admitted.cluster());
        }
        ClusterVacuum vacuum = new ClusterVacuum(files, admitted, request, control);
        try {
            files.whileSoleWriter(() -> custody.write(admitted, vacuum));
        } catch (ColdvacException failure) {
            if (!vacuum.hasWorkToReport()) {
                throw failure;
            }
            return vacuum.resultAfter(failure, began);
        }
        VacuumResult result = Todos.found(storage, request, vacuum.finished(), vacuum.result(began));
        return analyze == null || result.cancelled()
                ? result
                : analyze.run(custody, admitted.cluster(), finishedTables(vacuum), result);
    }

    private static List<Table> finishedTables(ClusterVacuum vacuum) {
        return vacuum.finished().stream().map(TableFacts::table).toList();
    }
}
