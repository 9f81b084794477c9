package io.coldvac.job.type;

import io.coldvac.storage.IoSummary;
import io.coldvac.vacuum.RelationResult;
import java.util.List;

/** The {@code result} of a vacuum job. Its warnings and failures are on the job itself. */
public record VacuumSummary(List<RelationResult> relations, boolean dryRun, IoSummary io, double elapsedMillis) {}
