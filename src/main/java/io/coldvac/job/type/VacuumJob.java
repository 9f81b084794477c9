package io.coldvac.job.type;

import io.coldvac.job.JobContext;
import io.coldvac.job.JobOutcome;
import io.coldvac.job.JobSubmission;
import io.coldvac.job.JobType;
import io.coldvac.options.JobOptions;
import io.coldvac.storage.Storage;
import io.coldvac.vacuum.Vacuum;
import io.coldvac.vacuum.VacuumReport;
import io.coldvac.vacuum.VacuumRequest;
import io.coldvac.vacuum.VacuumResult;
import org.springframework.stereotype.Component;

/** VACUUM. */
@Component
final class VacuumJob implements JobType {
    private final Storage storage;
    private final VacuumMetrics metrics;

    VacuumJob(Storage storage, VacuumMetrics metrics) {
        this.storage = storage;
        this.metrics = metrics;
    }

    @Override
    public String name() {
        return JobSubmission.DEFAULT_TYPE;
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
        VacuumResult result = new Vacuum(storage).run(request, context.control());
        metrics.record(result);
        return outcome(result);
    }

    static JobOutcome outcome(VacuumResult result) {
        return new JobOutcome(
                new VacuumSummary(result.relations(), result.dryRun(), result.io(), result.elapsedMillis()),
                VacuumReport.render(result),
                result.warnings(),
                result.failures(),
                result.cancelled());
    }
}
