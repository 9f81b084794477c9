package io.coldvac.service.web.experiment;

import io.coldvac.engine.name.SqlName;
import io.coldvac.service.experiment.Experiment;
import io.coldvac.service.experiment.ExperimentJob;
import io.coldvac.service.job.JobSubmission;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What to run, as it was typed. */
record ExperimentRequest(
        @Schema(requiredMode = Schema.RequiredMode.REQUIRED) String image,
        @Nullable String database,

        @Schema(requiredMode = Schema.RequiredMode.REQUIRED, description = "An SQL name")
        String table,

        @Schema(
                requiredMode = Schema.RequiredMode.REQUIRED,
                description =
                        "Lists of values, by job option or by batchLookup, ioLatency or tidStore. Each combination is a cell.")
        Map<String, Object> grid,

        @Schema(description = "Runs of each cell", defaultValue = "3", minimum = "1", maximum = "25") @Nullable
        Integer repeats,

        @Schema(description = "What all cells have in common; the same names as in the grid") @Nullable
        Map<String, Object> options) {

    JobSubmission toSubmission(@Nullable String idempotencyKey) {
        SqlName.parse(table);
        Experiment plan = Experiment.parse(options == null ? Map.of() : options, grid, repeats);
        plan.requireValidCells();
        return JobSubmission.builder(image)
                .type(ExperimentJob.TYPE)
                .database(database)
                .tables(List.of(table))
                .parameters(plan.toParameters())
                .idempotencyKey(idempotencyKey)
                .build();
    }
}
