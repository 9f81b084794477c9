package io.coldvac.service.web.connection;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.apache.coyote.ActionCode;
import org.apache.coyote.Request;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/**
 * Whether the client of a held request is still there. The servlet API tells only through a failed write, and a reply
 * whose status is still open cannot write. So this has Tomcat try a read that does not block.
 */
public final class Presence {
    static final String ATTRIBUTE = Presence.class.getName();

    /** What Tomcat calls available at the end of the stream, so that a reader finds out. A next request is longer. */
    private static final int END_OF_STREAM = 1;

    private static final int MAX_IGNORED_BODY_BYTES = 64 << 10;

    private final Request request;
    private boolean ended;

    private Presence(Request request) {
        this.request = request;
    }

    /** For the request that this thread serves. {@link #end} must be called when that completes. */
    public static Presence ofCurrentRequest() {
        HttpServletRequest request =
                ((ServletRequestAttributes) RequestContextHolder.currentRequestAttributes()).getRequest();
        try {
            // A body that the route had no use for would hide the end of the stream.
            var _ = request.getInputStream().readNBytes(MAX_IGNORED_BODY_BYTES);
        } catch (IOException readAlready) {
            // Or the client has gone, which the first look finds.
        }
        return new Presence((Request) requireNonNull(request.getAttribute(ATTRIBUTE)));
    }

    public synchronized boolean isThere() {
        if (ended) {
            return false;
        }
        request.action(ActionCode.AVAILABLE, true);
        return request.getAvailable() != END_OF_STREAM;
    }

    /** Tomcat is about to use its objects for another client. */
    public synchronized void end() {
        ended = true;
    }
}
