package io.coldvac.service.job.queue;

import io.coldvac.service.job.JobProperties;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/** This process as one of the service's replicas: its name, and the attempts that it is making. */
@Component
final class Replica {
    private final String name;
    private final Map<String, Attempt> attempts = new ConcurrentHashMap<>();
    private volatile boolean stopping;

    Replica(JobProperties settings) {
        // The variable, because asking the resolver for the host's name can take seconds.
        String host = Objects.requireNonNullElse(System.getenv("HOSTNAME"), "coldvac");
        this.name = Objects.requireNonNullElse(
                settings.replica(), host + "/" + ProcessHandle.current().pid());
    }

    String name() {
        return name;
    }

    /** Returns false if the replica is stopping, or has not yet finished an earlier attempt at the same job. */
    synchronized boolean enter(Attempt attempt) {
        return !stopping && attempts.putIfAbsent(attempt.job().id(), attempt) == null;
    }

    void leave(Attempt attempt) {
        attempts.remove(attempt.job().id(), attempt);
    }

    Optional<Attempt> attemptAt(String jobId) {
        return Optional.ofNullable(attempts.get(jobId));
    }

    Collection<Attempt> attempts() {
        return attempts.values();
    }

    /** Lets no new attempt in, and tells those under way to stop at their next batch. */
    synchronized void stop() {
        stopping = true;
        attempts.values().forEach(Attempt::shutDown);
    }
}
