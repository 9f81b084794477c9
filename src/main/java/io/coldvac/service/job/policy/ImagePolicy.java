package io.coldvac.service.job.policy;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The policy that one image carries.
 *
 * @param imageId a later image of the same name does not inherit the policy
 * @param turn names the run that is due next, and changes whenever the row does
 * @param lastRefusal why the last run that was due got no job
 */
public record ImagePolicy(
        String image,
        String imageId,
        Policy policy,
        String turn,
        @Nullable Instant nextRunAt,
        @Nullable String lastJobId,
        @Nullable String lastRefusal) {}
