package io.coldvac.job.type;

import io.coldvac.storage.IoSummary;
import io.coldvac.vacuum.RelationResult;
import java.util.List;

/**
 * The {@code result} of a vacuum job. Its warnings and failures are on the job itself. It is read back to render the
 * report, so a component that is added later will be zero or null for the jobs of earlier releases.
 */
public record VacuumSummary(List<RelationResult> relations, boolean dryRun, IoSummary io, double elapsedMillis) {}
