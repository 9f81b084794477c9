package io.coldvac.service.web.job;

import static java.util.Objects.requireNonNullElseGet;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Problem;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.intake.JobWatch;
import io.coldvac.service.web.connection.Presence;
import java.net.URI;
import java.util.function.Function;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.async.DeferredResult;

/** {@code ?wait=}. A client that waits holds a virtual thread, and none of the web server's. */
@Component
public final class Waiting {
    /** The watch keeps the time, not the servlet container. */
    static final long NO_TIMEOUT = 0;

    private final JobWatch watch;

    Waiting(JobWatch watch) {
        this.watch = watch;
    }

    /** Returns the reply itself if there is nothing to wait for, which spares a poll the cost of going asynchronous. */
    public Object replyAfter(Job job, Wait wait, Function<Job, Object> usual) {
        Function<Job, Object> reply =
                seen -> wait.fail() && seen.state() != JobState.SUCCEEDED ? failure(seen) : usual.apply(seen);
        if (wait.patience().isZero() || job.state().hasEnded()) {
            return reply.apply(job);
        }
        DeferredResult<Object> deferred = new DeferredResult<>(NO_TIMEOUT);
        Presence client = Presence.ofCurrentRequest();
        deferred.onCompletion(client::end);
        Thread.startVirtualThread(() -> {
            try {
                deferred.setResult(reply.apply(watch.follow(job, wait.patience(), _ -> client.isThere())));
            } catch (RuntimeException | InterruptedException e) {
                deferred.setErrorResult(e);
            }
        });
        return deferred;
    }

    private static ResponseEntity<Problem> failure(Job job) {
        Problem problem = requireNonNullElseGet(job.status().error(), () -> Problem.of(withoutError(job)));
        return ResponseEntity.status(problem.status())
                .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                .location(URI.create(JobController.PATH + "/" + job.id()))
                .body(problem);
    }

    private static ColdvacException withoutError(Job job) {
        return job.state().hasEnded()
                ? new ColdvacException(ErrorCode.CANCELLED, "Job " + job.id() + " was cancelled.")
                : new ColdvacException(
                        ErrorCode.JOB_NOT_ENDED,
                        "Job " + job.id() + " is still " + job.state().label() + ". Wait for it with GET "
                                + JobController.PATH + "/" + job.id() + "?fail=true.");
    }
}
