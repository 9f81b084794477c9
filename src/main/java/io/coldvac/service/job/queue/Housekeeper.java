package io.coldvac.service.job.queue;

import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobEnd;
import io.coldvac.service.job.JobProperties;
import io.coldvac.service.job.store.JobStore;
import io.coldvac.service.job.store.JobTransitions;
import io.coldvac.service.job.store.Measurements;
import io.coldvac.service.job.store.StoreLocation;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** The chores that no request and no attempt triggers. Every replica does all of them, and each is safe to do twice. */
@Component
final class Housekeeper {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

    private final JobStore jobs;
    private final Measurements measurements;
    private final JobTransitions transitions;
    private final LaneScheduler lanes;
    private final Replica replica;
    private final IoMetrics metrics;
    private final JobProperties settings;
    private final boolean sharedStore;
    private long lastContactNanos = System.nanoTime();
    private long inContactSinceNanos = lastContactNanos;

    Housekeeper(
            JobStore jobs,
            Measurements measurements,
            JobTransitions transitions,
            LaneScheduler lanes,
            Replica replica,
            IoMetrics metrics,
            JobProperties settings,
            StoreLocation store) {
        this.jobs = jobs;
        this.measurements = measurements;
        this.transitions = transitions;
        this.lanes = lanes;
        this.replica = replica;
        this.metrics = metrics;
        this.settings = settings;
        this.sharedStore = store.isShared();
    }

    /** With a store of its own a replica need not wait for leases to run out: whatever was running is dead. */
    void takeOverFromLastProcess() {
        lanes.followRoom();
        if (!sharedStore) {
            lanes.releaseAll();
            jobs.running().forEach(job -> revoke(job, Duration.ZERO));
        }
        lanes.addMissing();
    }

    /** Renews this replica's leases, and brings its attempts the news from other replicas. */
    void tendAttempts() {
        replica.attempts().forEach(Attempt::checkDeadline);
        replica.attempts().forEach(metrics::count);
        if (sharedStore) {
            for (Attempt attempt : replica.attempts()) {
                attempt.renew();
                attempt.follow(jobs);
            }
        } else {
            replica.attempts().forEach(Attempt::recordProgress);
        }
    }

    void tendQueue() {
        lanes.followRoom();
        for (Job job : jobs.unwanted()) {
            if (transitions.drop(job, job.status().cancelRequested() ? JobEnd.cancelled() : JobEnd.overdue(job))) {
                lanes.refresh(job.lane());
            }
        }
        if (othersCouldRenew()) {
            for (Job job : jobs.silentFor(settings.lease())) {
                if (replica.attemptAt(job.id()).isEmpty()) {
                    revoke(job, settings.lease());
                }
            }
        }
        lanes.addMissing();
    }

    void purge() {
        int deleted = jobs.purge(settings.retention(), settings.maxRetained(), measurements.jobIds());
        if (deleted > 0) {
            LOG.info("Deleted {} ended jobs that were past their retention", deleted);
        }
    }

    /**
     * When the store was away, every lease has run out through no fault of its holder. They get half a term from its
     * return to renew, so that a restart of the store interrupts no job.
     */
    private boolean othersCouldRenew() {
        long now = System.nanoTime();
        long graceNanos = settings.lease().toNanos() / 2;
        if (now - lastContactNanos > graceNanos) {
            inContactSinceNanos = now;
        }
        lastContactNanos = now;
        return now - inContactSinceNanos >= graceNanos;
    }

    private void revoke(Job job, Duration silence) {
        if (transitions.revoke(job, silence)) {
            LOG.warn(
                    "Job {} was interrupted on {} and is queued again",
                    job.id(),
                    job.status().replica());
            lanes.refresh(job.lane());
        }
    }
}
