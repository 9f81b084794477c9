package io.coldvac.service.web.job;

import static java.util.Objects.requireNonNullElse;

import io.coldvac.engine.options.Measure;
import io.coldvac.service.job.Job;
import io.coldvac.service.web.body.QueryParameters;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import org.springframework.http.HttpStatus;

/**
 * What {@code ?wait=} and {@code ?fail=} ask for.
 *
 * @param patience the longest time to hold the reply
 * @param fail answer with an error unless the job has succeeded
 */
public record Wait(Duration patience, boolean fail) {
    /** What "until it ends" comes to, so that the watch of a client that vanished without a word does end. */
    static final Duration LONGEST = Duration.ofDays(7);

    private static final Set<String> YES = Set.of("", "true", "on", "yes");
    private static final Set<String> NO = Set.of("false", "off", "no");

    public static Wait of(HttpServletRequest request) {
        QueryParameters given = new QueryParameters(request);
        String fail = requireNonNullElse(given.raw("fail"), "false").toLowerCase(Locale.ROOT);
        if (!YES.contains(fail) && !NO.contains(fail)) {
            throw QueryParameters.invalid("fail", fail, "Give true or false.");
        }
        // Only a job that has ended can have failed, so asking for the one is asking to wait.
        return new Wait(
                patience(requireNonNullElse(given.raw("wait"), fail).toLowerCase(Locale.ROOT)), YES.contains(fail));
    }

    private static Duration patience(String given) {
        if (NO.contains(given)) {
            return Duration.ZERO;
        }
        if (YES.contains(given)) {
            return LONGEST;
        }
        return Measure.ANY_TIME
                .duration(given)
                .map(time -> time.compareTo(LONGEST) < 0 ? time : LONGEST)
                .orElseThrow(() -> QueryParameters.invalid("wait", given, "Give true, or a time such as 30s."));
    }

    /** The status of the reply to the request that submitted the job. */
    public HttpStatus statusOf(Job submitted) {
        return patience.isPositive() && submitted.state().hasEnded() ? HttpStatus.OK : HttpStatus.ACCEPTED;
    }
}
