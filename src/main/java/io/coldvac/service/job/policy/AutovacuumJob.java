package io.coldvac.service.job.policy;

import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.Todo;
import io.coldvac.engine.vacuum.result.VacuumReport;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.IoSummary;
import io.coldvac.service.image.ImageReplay;
import io.coldvac.service.job.JobContext;
import io.coldvac.service.job.JobOutcome;
import io.coldvac.service.job.JobType;
import io.coldvac.service.job.type.VacuumMetrics;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Chooses an image's tables by the policy that it was submitted with, and vacuums them. */
@Component
final class AutovacuumJob implements JobType {
    /** Both the job's type and its {@code startedBy}. */
    static final String NAME = "autovacuum";

    private final VacuumMetrics metrics;
    private final ImageReplay replay;

    /** A vacuum job's result, with the reasons. */
    @Schema(name = "AutovacuumSummary")
    record Summary(
            List<RelationResult> relations,
            List<Todo> todo,
            boolean dryRun,
            IoSummary io,
            int tablesConsidered,
            List<Decision> chosen) {}

    AutovacuumJob(VacuumMetrics metrics, ImageReplay replay) {
        this.metrics = metrics;
        this.replay = replay;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<Summary> resultType() {
        return Summary.class;
    }

    @Override
    public boolean writes(JobOptions options) {
        return !options.vacuum().dryRun();
    }

    @Override
    public boolean isPublic() {
        return false;
    }

    @Override
    public JobOutcome run(JobContext job) {
        ClusterLocation location = job.image().location();
        if (writes(job.options())) {
            Recovery.recover(job.storage(), location);
        }
        Plan plan = Judge.plan(job.storage(), location, null, new Policy(job.parameters()), job.control());
        List<Decision> chosen = plan.chosen();
        VacuumResult result = chosen.isEmpty() ? nothing(job, plan) : vacuum(job, plan);
        String reasons = chosen.stream()
                .map(table -> "INFO:  chose \"" + table.database() + "." + table.table() + "\": " + table.explanation()
                        + "\n")
                .collect(Collectors.joining(
                        "",
                        "INFO:  autovacuum chose " + chosen.size() + " of "
                                + plan.tables().size() + " tables\n",
                        ""));
        // The vacuum meets a damaged catalog again, and must not report it twice.
        Map<String, ColdvacException> failures = new LinkedHashMap<>();
        Stream.concat(plan.failures().stream(), result.failures().stream())
                .forEach(failure -> failures.putIfAbsent(failure.getMessage(), failure));
        return new JobOutcome(
                new Summary(
                        result.relations(),
                        result.todo(),
                        result.dryRun(),
                        result.io(),
                        plan.tables().size(),
                        chosen),
                reasons + VacuumReport.render(result),
                result.warnings(),
                List.copyOf(failures.values()),
                result.cancelled());
    }

    private VacuumResult vacuum(JobContext job, Plan plan) {
        VacuumOptions options = plan.workers().fillIn(job.options().vacuum());
        // The policy's age limit may be below vacuum_freeze_min_age. Without freezing, the table would be due forever.
        if (plan.chosen().getFirst().reason().isAge()) {
            options = options.toBuilder().freeze(true).build();
        }
        VacuumRequest request = new VacuumRequest(job.image().location(), null, List.of(), options)
                .withChooser((_, all) -> plan.pick(all));
        VacuumResult result =
                new Vacuum(job.storage(), replay.forAnalyze(job.image(), options)).run(request, job.control());
        metrics.record(job.image().name(), result);
        return result;
    }

    private static VacuumResult nothing(JobContext job, Plan plan) {
        return new VacuumResult(
                List.of(),
                List.of(),
                plan.warnings(),
                List.of(),
                false,
                job.options().vacuum().dryRun(),
                job.control().io().summary(),
                0);
    }
}
