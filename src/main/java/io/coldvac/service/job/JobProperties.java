package io.coldvac.service.job;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The settings under {@code coldvac.jobs}.
 *
 * @param threads how many jobs this replica runs at once
 * @param maxQueued how many jobs may wait, over all replicas
 * @param lease how long a replica may be silent before its jobs move
 * @param maxInterruptions how many deaths of its replica a job is given, in case it is their cause
 * @param retention how long an ended job is kept
 * @param maxRetained how many ended jobs are kept
 * @param shutdownWait how long a shutdown waits for jobs to reach a batch boundary
 * @param replica this replica's name in jobs; by default its host name and process id
 */
@ConfigurationProperties("coldvac.jobs")
public record JobProperties(
        @DefaultValue("4") int threads,
        @DefaultValue("1000") int maxQueued,

        @DefaultValue("6s") @DurationUnit(ChronoUnit.SECONDS)
        Duration lease,

        @DefaultValue("10") int maxInterruptions,
        @DefaultValue("30d") @DurationUnit(ChronoUnit.DAYS) Duration retention,
        @DefaultValue("10000") int maxRetained,

        @DefaultValue("50s") @DurationUnit(ChronoUnit.SECONDS)
        Duration shutdownWait,

        @Nullable String replica) {

    public JobProperties {
        require(threads >= 1, "threads must be at least 1");
        require(maxQueued >= 1, "max-queued must be at least 1");
        require(lease.toSeconds() >= 2, "lease must be at least 2s");
        require(maxInterruptions >= 1, "max-interruptions must be at least 1");
        require(retention.isPositive(), "retention must be longer than 0");
        require(maxRetained >= 1, "max-retained must be at least 1");
        require(shutdownWait.isPositive(), "shutdown-wait must be longer than 0");
        require(replica == null || replica.length() <= 200, "replica must have at most 200 characters");
    }

    private static void require(boolean condition, String rule) {
        if (!condition) {
            throw new IllegalArgumentException("coldvac.jobs." + rule);
        }
    }
}
