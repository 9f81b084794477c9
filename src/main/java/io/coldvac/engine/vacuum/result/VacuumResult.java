package io.coldvac.engine.vacuum.result;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.work.IoSummary;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job did. All of it is durable, unless it was a dry run.
 *
 * @param relations the tables that were finished or changed, each before its TOAST table
 * @param todo what is left for the server
 * @param failures the job's own, then one for each table that could not be finished; the job has failed if there is any
 * @param analyze null unless that was asked for and ran to its end
 */
public record VacuumResult(
        List<RelationResult> relations,
        List<Todo> todo,
        List<String> warnings,
        List<ColdvacException> failures,
        boolean cancelled,
        boolean dryRun,
        IoSummary io,
        double elapsedMillis,
        @Nullable AnalyzeResult analyze) {

    /** Of a vacuum alone. */
    public VacuumResult(
            List<RelationResult> relations,
            List<Todo> todo,
            List<String> warnings,
            List<ColdvacException> failures,
            boolean cancelled,
            boolean dryRun,
            IoSummary io,
            double elapsedMillis) {
        this(relations, todo, warnings, failures, cancelled, dryRun, io, elapsedMillis, null);
    }

    public VacuumResult withAnalyze(@Nullable AnalyzeResult done) {
        return new VacuumResult(relations, todo, warnings, failures, cancelled, dryRun, io, elapsedMillis, done);
    }

    public VacuumResult withTodo(List<Todo> left) {
        return new VacuumResult(relations, left, warnings, failures, cancelled, dryRun, io, elapsedMillis, analyze);
    }

    public VacuumResult withWarning(String warning) {
        List<String> all = Stream.concat(warnings.stream(), Stream.of(warning)).toList();
        return new VacuumResult(relations, todo, all, failures, cancelled, dryRun, io, elapsedMillis, analyze);
    }
}
