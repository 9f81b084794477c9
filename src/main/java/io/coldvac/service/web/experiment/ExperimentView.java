package io.coldvac.service.web.experiment;

import io.coldvac.engine.error.Problem;
import io.coldvac.service.experiment.Experiment;
import io.coldvac.service.experiment.ExperimentResult;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.JobState;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An experiment as clients see it. */
@Schema(name = "Experiment")
record ExperimentView(
        @Schema(description = "Also the id of its job") String id,
        JobState state,
        String image,
        @Nullable String database,
        String table,
        int repeats,
        Map<String, List<Object>> grid,
        Map<String, Object> options,
        Instant createdAt,
        double percent,
        @Nullable Problem error,

        @Schema(description = "Empty until it ends, and in lists")
        List<ExperimentResult.Cell> cells) {

    static ExperimentView of(Job job, JobProgress progress, List<ExperimentResult.Cell> cells) {
        Experiment plan = Experiment.ofParameters(job.spec().parameters());
        return new ExperimentView(
                job.id(),
                job.state(),
                job.image(),
                job.spec().database(),
                job.spec().tables().getFirst(),
                plan.repeats(),
                plan.grid().axes(),
                plan.base().canonical(),
                job.createdAt(),
                progress.percent(),
                job.status().error(),
                cells);
    }
}
