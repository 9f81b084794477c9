package io.coldvac.engine.vacuum;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.work.IoSummary;
import java.util.List;

/**
 * What a job did. All of it is durable, unless it was a dry run.
 *
 * @param relations the tables that were finished or changed, each before its TOAST table
 * @param todo what is left for the server
 * @param failures the job's own, then one for each table that could not be finished; the job has failed if there is any
 */
public record VacuumResult(
        List<RelationResult> relations,
        List<Todo> todo,
        List<String> warnings,
        List<ColdvacException> failures,
        boolean cancelled,
        boolean dryRun,
        IoSummary io,
        double elapsedMillis) {}
