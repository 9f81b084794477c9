package io.coldvac.service.job;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a job ends. */
public record JobEnd(JobState state, @Nullable Problem error, List<String> warnings) {

    public static JobEnd succeeded() {
        return new JobEnd(JobState.SUCCEEDED, null, List.of());
    }

    public static JobEnd failed(ColdvacException cause) {
        return new JobEnd(JobState.FAILED, Problem.of(cause), List.of());
    }

    public static JobEnd cancelled() {
        return new JobEnd(JobState.CANCELLED, null, List.of());
    }

    public static JobEnd overdue(Job job) {
        ColdvacException cause = new ColdvacException(
                ErrorCode.DEADLINE_EXCEEDED,
                "The job's deadline of " + job.deadline() + " passed before it was done. The image is sound and keeps "
                        + "the work that was finished. Submit the job again to go on.");
        return new JobEnd(JobState.CANCELLED, Problem.of(cause), List.of());
    }

    public JobEnd withWarnings(List<String> all) {
        return new JobEnd(state, error, List.copyOf(all));
    }
}
