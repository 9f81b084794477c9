package io.coldvac.service.job.queue;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobEnd;
import io.coldvac.service.job.JobOutcome;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.JobProperties;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.store.JobStore;
import io.coldvac.service.job.store.JobTransitions;
import io.coldvac.service.job.store.ResultStore;
import io.coldvac.service.job.store.StoreLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** One turn of a lane: claims its first job, has the work done, and records what came of it. */
@Component
final class Turn {
    private static final Logger LOG = LoggerFactory.getLogger(Turn.class);

    private final JobStore jobs;
    private final JobTransitions transitions;
    private final ResultStore results;
    private final ImageWork work;
    private final Replica replica;
    private final IoMetrics metrics;
    private final JobProperties settings;
    private final boolean sharedStore;

    Turn(
            JobStore jobs,
            JobTransitions transitions,
            ResultStore results,
            ImageWork work,
            Replica replica,
            IoMetrics metrics,
            JobProperties settings,
            StoreLocation store) {
        this.jobs = jobs;
        this.transitions = transitions;
        this.results = results;
        this.work = work;
        this.replica = replica;
        this.metrics = metrics;
        this.settings = settings;
        this.sharedStore = store.isShared();
    }

    /** Returns false if the lane is blocked, so that another turn at once would be no use. */
    boolean take(String lane) {
        Optional<Job> head = jobs.head(lane);
        if (head.isEmpty()) {
            return true;
        }
        Job job = head.get();
        // A running head has an attempt that outlived its turn. It finishes, or the housekeeper revokes its lease.
        if (job.state() == JobState.RUNNING || (job.status().waitingFor() != null && work.isStillBusy(job))) {
            return false;
        }
        Attempt attempt = new Attempt(job, new Lease(settings.lease(), System::nanoTime), transitions);
        // Before the claim, so that a cancel which follows the claim finds the attempt.
        if (!replica.enter(attempt)) {
            return false;
        }
        try {
            return !attempt.claim(replica.name()) || run(attempt);
        } finally {
            replica.leave(attempt);
        }
    }

    private boolean run(Attempt attempt) {
        attempt.follow(jobs);
        Job job = attempt.job();
        if (sharedStore) {
            attempt.guardWrites();
        }
        attempt.control().onWarning(_ -> attempt.insist(() -> recordWarnings(attempt)));
        boolean fenced = job.status().needsRecovery();
        JobOutcome outcome = null;
        ColdvacException failure = null;
        try {
            if (fenced) {
                work.recover(attempt);
                fenced = false;
            }
            if (attempt.stopReason() == null) {
                requireAnotherTry(job);
                outcome = work.run(attempt);
            }
        } catch (ColdvacException e) {
            if (e.code() == ErrorCode.IMAGE_BUSY) {
                boolean stillFenced = fenced;
                attempt.insist(() -> transitions.postpone(job, attempt.token(), stillFenced, e.getMessage()));
                return false;
            }
            failure = e.code() == ErrorCode.CANCELLED ? null : e;
        } catch (RuntimeException | Error e) {
            LOG.error("Job {} failed unexpectedly", job.id(), e);
            failure = ColdvacException.of(e);
        }
        metrics.count(attempt);
        conclude(attempt, outcome, failure);
        return true;
    }

    private boolean recordWarnings(Attempt attempt) {
        boolean held = transitions.warn(
                attempt.job(), attempt.token(), attempt.control().warnings());
        attempt.follow(jobs);
        return held;
    }

    private void requireAnotherTry(Job job) {
        int interruptions = job.status().interruptions();
        if (interruptions >= settings.maxInterruptions()) {
            throw new ColdvacException(
                    ErrorCode.TOO_MANY_INTERRUPTIONS,
                    "The service died " + interruptions + " times while it ran this job, so the job is given up. The "
                            + "image has been recovered. Look for the cause, such as too little memory for "
                            + "maintenanceWorkMem, and submit the job again.");
        }
    }

    private void conclude(Attempt attempt, @Nullable JobOutcome outcome, @Nullable ColdvacException thrown) {
        Job job = attempt.job();
        if (attempt.wasLockedOut()) {
            LOG.warn("Job {} is no longer held by this replica, which has stopped working on it", job.id());
            return;
        }
        boolean stoppedEarly = outcome == null ? thrown == null : outcome.cancelled();
        if (stoppedEarly && attempt.stopReason() == Attempt.Stop.SHUTDOWN) {
            if (attempt.insist(() -> transitions.release(job, attempt.token(), attempt.progress()))) {
                LOG.info("Job {} stopped for the shutdown and is queued again", job.id());
            }
            return;
        }
        List<ColdvacException> failures = new ArrayList<>(outcome == null ? List.of() : outcome.failures());
        if (thrown != null) {
            failures.add(thrown);
        }
        JobEnd end = end(attempt, stoppedEarly, failures).withWarnings(warnings(attempt, outcome, failures));
        JobProgress progress = attempt.progress().atRest(end.state());
        boolean published = attempt.insist(() -> (outcome == null || results.save(job, attempt.token(), outcome))
                && transitions.finish(job, attempt.token(), end, progress));
        if (!published) {
            LOG.warn("Job {} is no longer held by this replica, which drops its result", job.id());
        }
    }

    private static JobEnd end(Attempt attempt, boolean stoppedEarly, List<ColdvacException> failures) {
        if (!failures.isEmpty()) {
            return JobEnd.failed(failures.getFirst());
        }
        if (!stoppedEarly) {
            return JobEnd.succeeded();
        }
        return attempt.stopReason() == Attempt.Stop.OVERDUE ? JobEnd.overdue(attempt.job()) : JobEnd.cancelled();
    }

    /** A job has one error, so the failures after the first are listed here. */
    private static List<String> warnings(
            Attempt attempt, @Nullable JobOutcome outcome, List<ColdvacException> failures) {
        List<String> warnings =
                new ArrayList<>(outcome == null ? attempt.control().warnings() : outcome.warnings());
        failures.stream().skip(1).forEach(failure -> warnings.add("Also failed: " + failure.getMessage()));
        if (outcome != null && attempt.job().status().attempts() > 1) {
            warnings.add("The job was interrupted and run again. Its figures cover the last run alone.");
        }
        return warnings;
    }
}
