package io.coldvac.service.web.job;

import io.coldvac.engine.options.Measure;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.intake.JobWatch;
import io.coldvac.service.web.body.QueryParameters;
import io.coldvac.service.web.connection.Presence;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Function;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.async.DeferredResult;

/** {@code ?wait=}. A client that waits holds a virtual thread, and none of the web server's. */
@Component
public final class Waiting {
    public static final String DESCRIPTION =
            "Hold the reply until the job ends: true, or the longest time to wait, such as 30s or 5min";

    /** What "until it ends" comes to, so that the watch of a client that vanished without a word does end. */
    static final Duration LONGEST = Duration.ofDays(7);

    /** The watch keeps the time, not the servlet container. */
    static final long NO_TIMEOUT = 0;

    private final JobWatch watch;

    Waiting(JobWatch watch) {
        this.watch = watch;
    }

    public static Duration patience(HttpServletRequest request) {
        String given = new QueryParameters(request, "wait").raw("wait");
        return switch (given == null ? "false" : given.toLowerCase(Locale.ROOT)) {
            case "false", "off", "no" -> Duration.ZERO;
            case "", "true", "on", "yes" -> LONGEST;
            case String span ->
                Measure.ANY_TIME
                        .duration(span)
                        .map(time -> time.compareTo(LONGEST) < 0 ? time : LONGEST)
                        .orElseThrow(() -> QueryParameters.invalid("wait", span, "Give true, or a time such as 30s."));
        };
    }

    /** Returns the reply itself if there is nothing to wait for, which spares a poll the cost of going asynchronous. */
    public Object replyAfter(Job job, Duration patience, Function<Job, Object> reply) {
        if (patience.isZero() || job.state().hasEnded()) {
            return reply.apply(job);
        }
        DeferredResult<Object> deferred = new DeferredResult<>(NO_TIMEOUT);
        Presence client = Presence.ofCurrentRequest();
        deferred.onCompletion(client::end);
        Thread.startVirtualThread(() -> {
            try {
                deferred.setResult(reply.apply(watch.follow(job, patience, _ -> client.isThere())));
            } catch (RuntimeException | InterruptedException e) {
                deferred.setErrorResult(e);
            }
        });
        return deferred;
    }
}
