package io.coldvac.service.job.type;

import io.coldvac.engine.vacuum.result.AnalyzeResult;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.Todo;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.IoSummary;
import io.coldvac.service.job.JobOutcome;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The {@code result} of a vacuum job. Its warnings and failures are on the job itself. It is read back to render the
 * report, so a component that is added later will be zero or null for the jobs of earlier releases.
 */
public record VacuumSummary(
        List<RelationResult> relations,
        List<Todo> todo,
        boolean dryRun,
        IoSummary io,
        double elapsedMillis,
        @Nullable AnalyzeResult analyze) {
    public VacuumSummary {
        todo = Objects.requireNonNullElse(todo, List.of());
    }

    public static JobOutcome outcomeOf(VacuumResult result) {
        return new JobOutcome(
                new VacuumSummary(
                        result.relations(),
                        result.todo(),
                        result.dryRun(),
                        result.io(),
                        result.elapsedMillis(),
                        result.analyze()),
                null,
                result.warnings(),
                result.failures(),
                result.cancelled());
    }
}
