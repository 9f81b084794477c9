package io.coldvac.service.web.job;

import com.fasterxml.jackson.annotation.JsonRawValue;
import io.coldvac.engine.error.Problem;
import io.coldvac.engine.vacuum.request.SchemaChooser;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.intake.JobService;
import io.coldvac.service.job.type.SchemaParameters;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job as clients see it. */
@Schema(name = "Job")
public record JobView(
        String id,
        @Schema(ref = JobSchemas.TYPE) String type,
        JobState state,
        String image,
        @Nullable String database,
        List<String> tables,
        List<String> schemas,
        List<String> excludeSchemas,
        @Schema(ref = "JobOptions") Map<String, Object> options,
        int priority,
        @Nullable Instant deadline,
        boolean recover,
        @Schema(allowableValues = {"manual", "autovacuum"}) String startedBy,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,

        @Schema(description = "More than 1 if the job was interrupted and run again")
        int attempts,

        @Schema(description = "The replica that runs the job, or ended it") @Nullable
        String replica,

        @Schema(description = "Why a queued job could not start when its turn came") @Nullable
        String waitingFor,

        boolean cancelRequested,
        JobProgress progress,
        @Nullable Problem error,
        List<String> warnings,

        @JsonRawValue
        @Schema(description = "By the job's type. Null until the job ends, and in lists", ref = JobSchemas.RESULT)
        @Nullable
        String result) {

    /** The job with its result, if it has one. */
    public static JobView of(Job job, JobService jobs) {
        return of(
                job,
                jobs.progress(job),
                jobs.result(job).map(result -> withType(result, job)).orElse(null));
    }

    public static JobView withoutResult(Job job, JobService jobs) {
        return of(job, jobs.progress(job), null);
    }

    /** Added on the way out, so that results of every release have it. A result is a JSON object with members. */
    private static String withType(String result, Job job) {
        return "{\"%s\":\"%s\",%s".formatted(JobSchemas.DISCRIMINATOR, job.type(), result.substring(1));
    }

    private static JobView of(Job job, JobProgress progress, @Nullable String result) {
        Job.Status status = job.status();
        SchemaChooser schemas = SchemaParameters.read(job.spec().parameters());
        return new JobView(
                job.id(),
                job.type(),
                job.state(),
                job.image(),
                job.spec().database(),
                job.spec().tables(),
                schemas.included(),
                schemas.excluded(),
                job.options(),
                job.priority(),
                job.deadline(),
                job.spec().recover(),
                job.startedBy(),
                job.createdAt(),
                status.startedAt(),
                status.finishedAt(),
                status.attempts(),
                status.replica(),
                status.waitingFor(),
                status.cancelRequested(),
                progress,
                status.error(),
                status.warnings(),
                result);
    }
}
