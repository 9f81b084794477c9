package io.coldvac.service.job;

import io.coldvac.engine.error.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job as the store held it at one moment, without its result.
 *
 * @param lane the same for all jobs on one directory, whatever names it is known by
 * @param options in their canonical spelling
 */
public record Job(
        String id,
        String type,
        String image,
        String lane,
        JobSpec spec,
        Map<String, Object> options,
        int priority,
        String startedBy,
        Instant createdAt,
        @Nullable Instant deadline,
        Status status) {

    /**
     * The part of a job that its attempts change.
     *
     * @param interruptions how many attempts ended with the death of their replica
     * @param needsRecovery a dead attempt may have left the image fenced, so the job must not end before a recovery
     * @param lease names the running attempt, or the one that ended the job
     * @param waitingFor why a queued job could not start when its turn came
     */
    public record Status(
            JobState state,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt,
            int attempts,
            int interruptions,
            boolean needsRecovery,
            boolean cancelRequested,
            @Nullable String lease,
            @Nullable String replica,
            @Nullable String waitingFor,
            JobProgress progress,
            @Nullable Problem error,
            List<String> warnings) {

        public static final Status NEW = new Status(
                JobState.QUEUED, null, null, 0, 0, false, false, null, null, null, JobProgress.NONE, null, List.of());
    }

    public JobState state() {
        return status.state();
    }

    public boolean isOverdue(Instant now) {
        return deadline != null && !now.isBefore(deadline);
    }
}
