package io.coldvac.service.job;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A page of jobs, newest first. Null, or no state, matches all. Pages count from 0.
 *
 * @param switches options that are off by default, and whether each must be on or off
 */
public record JobQuery(
        Set<JobState> states,
        @Nullable String image,
        @Nullable String type,
        @Nullable String startedBy,
        Map<String, Boolean> switches,
        int page,
        int size) {}
