package io.coldvac.engine.vacuum;

import static java.util.stream.Collectors.toSet;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.analyze.AnalyzePlan;
import io.coldvac.engine.analyze.Chore;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.PlannerStatistics;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.custody.Admitted;
import io.coldvac.engine.custody.CatchUp;
import io.coldvac.engine.custody.Custody;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.server.RunOptions;
import io.coldvac.engine.server.SqlRun;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.AnalyzeResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code analyze}. PostgreSQL runs after the vacuum, when it has no dead rows to summarize and is no longer
 * stopped by wraparound. A second, small vacuum then takes the catalogs that it wrote to.
 */
final class AnalyzeStep {
    private final Storage storage;
    private final VacuumRequest request;
    private final JobControl control;
    private final SqlRun server;

    AnalyzeStep(Storage storage, VacuumRequest request, JobControl control, @Nullable RunOptions postgres) {
        if (postgres == null) {
            throw new ColdvacException(
                    ErrorCode.INVALID_OPTION, "This kind of job does not run PostgreSQL. Leave out analyze.");
        }
        this.storage = storage;
        this.request = request;
        this.control = control;
        this.server = new SqlRun(storage, request.location(), postgres, control);
    }

    void finishInterrupted() {
        server.finishInterrupted();
    }

    /** Before the job's first write. */
    void check(Cluster cluster) {
        if (cluster.slice().isPresent()) {
            throw new ColdvacException(
                    ErrorCode.ANALYZE_UNAVAILABLE,
                    "PostgreSQL cannot start on a slice. Leave out analyze here, and use it on the origin once the"
                            + " slice has been applied.");
        }
        try {
            server.check(cluster);
        } catch (ColdvacException e) {
            throw e.code() == ErrorCode.RECOVERY_NEEDED
                    ? new ColdvacException(
                            ErrorCode.ANALYZE_UNAVAILABLE, "analyze runs PostgreSQL. " + e.getMessage(), e)
                    : e;
        }
    }

    VacuumResult dryRun(Cluster cluster, List<Table> tables, VacuumResult vacuumed) {
        AnalyzePlan plan = new AnalyzePlan(cluster, tables);
        return Todos.after(vacuumed, plan, Map.of()).withAnalyze(count(plan, Map.of(), null, System.nanoTime()));
    }

    /** A failure or a cancellation is in the result, beside the vacuum's work. */
    VacuumResult run(Custody custody, Cluster before, List<Table> tables, VacuumResult vacuumed) {
        long began = System.nanoTime();
        VacuumResult result = vacuumed;
        List<ColdvacException> failures = new ArrayList<>();
        List<String> warnings = new ArrayList<>(vacuumed.warnings());
        boolean cancelled = false;
        // A job with unlogged tables alone leaves the followers running, whatever its mode.
        WalMode wal = tables.stream().anyMatch(table -> table.file().logged())
                ? request.options().wal()
                : WalMode.FULL;
        try {
            Cluster cluster = custody.admit().cluster();
            AnalyzePlan plan = new AnalyzePlan(cluster, tables);
            Map<Chore, String> failed = control.during(
                    Step.ANALYZING, () -> plan.run(server, request.options().maintenanceWorkMemBytes()));
            long walBytes = walBytesSince(cluster);
            result = Todos.after(vacuumed, plan, failed);
            if (!failed.isEmpty()) {
                failures.add(failure(failed));
            }
            if (!plan.chores().isEmpty()) {
                failures.addAll(vacuumStatistics(custody, plan, wal).failures());
            }
            result = result.withAnalyze(count(plan, failed, walBytes, began));
        } catch (ColdvacException e) {
            cancelled = e.code() == ErrorCode.CANCELLED;
            if (!cancelled) {
                failures.add(e.prefixed("The vacuum is done, but analyze is not. "));
            }
        }
        if (wal == WalMode.FULL) {
            // PostgreSQL's WAL has to be kept for a standby as well as ours, however the step has ended.
            CatchUp standbys = new CatchUp(storage, before);
            standbys.verdict(vacuumed.io().walBytes()).ifPresent(warnings::remove);
            standbys.verdict(Math.max(vacuumed.io().walBytes(), walBytesSince(before)))
                    .ifPresent(warnings::add);
        }
        return new VacuumResult(
                result.relations(),
                result.todo(),
                warnings,
                Stream.concat(result.failures().stream(), failures.stream()).toList(),
                cancelled,
                false,
                control.io().summary(),
                vacuumed.elapsedMillis() + millisSince(began),
                result.analyze());
    }

    /** Up to the last checkpoint. */
    private long walBytesSince(Cluster earlier) {
        ControlFile now = Admission.assess(storage, request.location()).control();
        return now == null ? 0 : now.checkpointLsn() - earlier.control().checkpointLsn();
    }

    private VacuumResult vacuumStatistics(Custody custody, AnalyzePlan plan, WalMode wal) {
        Set<Integer> databases =
                plan.chores().stream().map(chore -> chore.database().oid()).collect(toSet());
        VacuumOptions options = VacuumOptions.builder()
                .freeze(true)
                .wal(wal)
                .indexCleanup(IndexCleanup.ON)
                .ignoreInconsistency(request.options().ignoreInconsistency())
                .scan(request.options().scan())
                .build();
        VacuumRequest catalogs = new VacuumRequest(request.location(), request.database(), List.of(), options)
                .withChooser((_, all) -> all.stream()
                        .filter(table -> databases.contains(table.database().oid()))
                        .filter(PlannerStatistics::areWrittenTo)
                        .toList());
        Admitted admitted = custody.recoverAndAdmit(control);
        ClusterVacuum vacuum = new ClusterVacuum(storage, admitted, catalogs, control);
        custody.write(admitted, vacuum);
        return vacuum.result(System.nanoTime());
    }

    private static ColdvacException failure(Map<Chore, String> failed) {
        Map.Entry<Chore, String> first = failed.entrySet().iterator().next();
        return new ColdvacException(
                ErrorCode.ANALYZE_FAILED,
                "Could not analyze " + first.getKey().relation() + " in database "
                        + SqlName.quoteShown(first.getKey().database().name())
                        + (failed.size() == 1 ? "" : ", and " + (failed.size() - 1) + " more") + ". "
                        + first.getValue() + " All else is done, and the result has the SQL for what is left.");
    }

    private static AnalyzeResult count(
            AnalyzePlan plan, Map<Chore, String> failed, @Nullable Long walBytes, long beganNanos) {
        List<Chore> done = plan.chores().stream()
                .filter(chore -> !failed.containsKey(chore))
                .toList();
        int tables = (int) done.stream()
                .filter(chore -> chore.kind() == Chore.Kind.STATISTICS)
                .count();
        return new AnalyzeResult(tables, done.size() - tables, walBytes, millisSince(beganNanos));
    }

    private static double millisSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e6;
    }
}
