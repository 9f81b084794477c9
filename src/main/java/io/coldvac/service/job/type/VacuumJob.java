package io.coldvac.service.job.type;

import io.coldvac.engine.error.Problem;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.SchemaChooser;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumReport;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.service.image.ImageReplay;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobContext;
import io.coldvac.service.job.JobOutcome;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.JobSubmission;
import io.coldvac.service.job.JobType;
import io.coldvac.service.job.StoredJson;
import java.util.List;
import org.springframework.stereotype.Component;

/** VACUUM. */
@Component
final class VacuumJob implements JobType {
    private final VacuumMetrics metrics;
    private final ImageReplay replay;

    VacuumJob(VacuumMetrics metrics, ImageReplay replay) {
        this.metrics = metrics;
        this.replay = replay;
    }

    @Override
    public String name() {
        return JobSubmission.DEFAULT_TYPE;
    }

    @Override
    public Class<VacuumSummary> resultType() {
        return VacuumSummary.class;
    }

    @Override
    public boolean writes(JobOptions options) {
        return !options.vacuum().dryRun();
    }

    @Override
    public JobOutcome run(JobContext context) {
        VacuumRequest request = new VacuumRequest(
                context.image().location(),
                context.database(),
                context.tables(),
                context.options().vacuum());
        SchemaChooser schemas = SchemaParameters.read(context.parameters());
        VacuumResult result = new Vacuum(context.storage(), replay.forAnalyze(context.image(), request.options()))
                .run(schemas.isSet() ? request.withChooser(schemas) : request, context.control());
        metrics.record(context.image().name(), result);
        return VacuumSummary.outcomeOf(result);
    }

    /** On demand, since the report of thousands of tables takes longer to render than their result takes to store. */
    @Override
    public String report(Job job, String result) {
        VacuumSummary summary = StoredJson.read(result, VacuumSummary.class);
        Problem error = job.status().error();
        return VacuumReport.render(new VacuumResult(
                        summary.relations(),
                        summary.todo(),
                        job.status().warnings(),
                        List.of(),
                        job.state() == JobState.CANCELLED,
                        summary.dryRun(),
                        summary.io(),
                        summary.elapsedMillis(),
                        summary.analyze()))
                + (error == null ? "" : error.toReportLine());
    }
}
