package io.coldvac.service.web.job;

import io.coldvac.service.job.queue.Rehearsal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.boot.web.server.context.WebServerInitializedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Has the service ask itself for an empty list of jobs, which passes through the same server and filters as a poll. */
@Component
final class RequestRehearsal implements Rehearsal {
    private static final String NO_JOBS = JobController.PATH + "?image=-";
    private static final String OPEN_TO_ALL = "/actuator/health/liveness";
    private static final int TIMEOUT_MILLIS = 5000;

    private final InetAddress address;
    private final Deque<String> paths = new ArrayDeque<>(List.of(NO_JOBS, OPEN_TO_ALL));
    private volatile int port;

    RequestRehearsal(ServerProperties server) {
        InetAddress bound = server.getAddress();
        this.address = bound == null || bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
    }

    @EventListener
    void learnPort(WebServerInitializedEvent started) {
        if (started.getApplicationContext().getServerNamespace() == null) {
            port = started.getWebServer().getPort();
        }
    }

    /** A path that is refused, for want of a token or of TLS, is not tried again: that would look like an attack. */
    @Override
    public void rehearse(Sample sample) {
        String path = paths.peek();
        if (path != null && !get(path)) {
            paths.remove();
        }
    }

    private boolean get(String path) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(address, port), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            String request = "GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.US_ASCII)
                    .startsWith("HTTP/1.1 200");
        } catch (IOException e) {
            return false;
        }
    }
}
