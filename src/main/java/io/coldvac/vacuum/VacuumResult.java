package io.coldvac.vacuum;

import io.coldvac.error.ColdvacException;
import io.coldvac.storage.IoSummary;
import java.util.List;

/**
 * What a job did. All of it is durable, unless it was a dry run.
 *
 * @param relations the finished tables, each before its TOAST table
 * @param failures one for each table that could not be finished; the job has failed if there is any
 */
public record VacuumResult(
        List<RelationResult> relations,
        List<String> warnings,
        List<ColdvacException> failures,
        boolean cancelled,
        boolean dryRun,
        IoSummary io,
        double elapsedMillis) {}
