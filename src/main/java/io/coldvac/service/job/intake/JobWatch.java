package io.coldvac.service.job.intake;

import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobEnded;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Follows a job to its end. An end on this replica is seen at once, and one on another at the next look. */
@Component
public final class JobWatch {
    private static final Duration LOOK = Duration.ofMillis(200);

    private final JobService jobs;
    private final Set<Watcher> watchers = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    JobWatch(JobService jobs) {
        this.jobs = jobs;
    }

    private record Watcher(String jobId, Semaphore bell) {}

    /**
     * Blocks until the job ends, the time is up or the service shuts down, and returns the job as last seen.
     *
     * @param observer is shown the job at each look before its end, and ends the watch with false
     */
    public Job follow(Job job, Duration patience, Predicate<Job> observer) throws InterruptedException {
        Watcher watcher = new Watcher(job.id(), new Semaphore(0));
        long untilNanos = System.nanoTime() + patience.toNanos();
        watchers.add(watcher);
        try {
            Job seen = look(job);
            while (!seen.state().hasEnded() && !closed && untilNanos - System.nanoTime() > 0 && observer.test(seen)) {
                long pauseNanos = Math.min(LOOK.toNanos(), untilNanos - System.nanoTime());
                var _ = watcher.bell().tryAcquire(pauseNanos, TimeUnit.NANOSECONDS);
                seen = look(seen);
            }
            return seen;
        } finally {
            watchers.remove(watcher);
        }
    }

    /** The job outlives a restart of the store, and so does a watch. */
    private Job look(Job last) {
        try {
            return jobs.get(last.id());
        } catch (DataAccessException storeAway) {
            return last;
        }
    }

    @EventListener
    void wake(JobEnded ended) {
        for (Watcher watcher : watchers) {
            if (watcher.jobId().equals(ended.job().id())) {
                watcher.bell().release();
            }
        }
    }

    /** The web server would otherwise wait for every watcher before it stopped. */
    @EventListener(ContextClosedEvent.class)
    void close() {
        closed = true;
    }
}
