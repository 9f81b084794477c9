package io.coldvac.service.job;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A page of jobs, newest first. Null, or no state, matches all. Pages count from 0. */
public record JobQuery(
        Set<JobState> states,
        @Nullable String image,
        @Nullable String type,
        @Nullable String startedBy,
        @Nullable Boolean dryRun,
        int page,
        int size) {}
