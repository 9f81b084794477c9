package io.coldvac.service.job.policy;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.service.image.ImageRegistry;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobQuery;
import io.coldvac.service.job.JobState;
import io.coldvac.service.job.JobSubmission;
import io.coldvac.service.job.intake.JobService;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Submits the jobs of policies that are due. */
@Component
final class Launcher implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Launcher.class);
    private static final long POLL_MILLIS = 1000;

    private final PolicyStore store;
    private final ImageRegistry images;
    private final JobService jobs;
    private volatile @Nullable ScheduledExecutorService timer;
    private volatile boolean failing;

    Launcher(PolicyStore store, ImageRegistry images, JobService jobs) {
        this.store = store;
        this.images = images;
        this.jobs = jobs;
    }

    @Override
    public void start() {
        ScheduledExecutorService started = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name("coldvac-autovacuum").daemon().factory());
        var _ = started.scheduleWithFixedDelay(this::poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
        timer = started;
    }

    @Override
    public void stop() {
        ScheduledExecutorService started = timer;
        timer = null;
        if (started != null) {
            started.shutdown();
        }
    }

    @Override
    public boolean isRunning() {
        return timer != null;
    }

    Job submit(String image, Policy policy, @Nullable String idempotencyKey) {
        return jobs.submit(JobSubmission.builder(image)
                        .type(AutovacuumJob.NAME)
                        .startedBy(AutovacuumJob.NAME)
                        .options(policy.options())
                        .parameters(policy.canonical())
                        .priority(policy.priority())
                        .idempotencyKey(idempotencyKey)
                        .build())
                .job();
    }

    /** Safe to call on any number of replicas at once, with the same row. */
    void launch(ImagePolicy due) {
        Instant now = Instant.now();
        if (due.nextRunAt() == null || due.nextRunAt().isAfter(now)) {
            return;
        }
        try {
            if (!images.get(due.image()).id().equals(due.imageId())) {
                store.delete(due.imageId());
                return;
            }
            Optional<Job> waiting = waiting(due);
            Job job = waiting.isPresent()
                    ? waiting.get()
                    : submit(due.image(), due.policy(), AutovacuumJob.NAME + ":" + due.turn());
            store.endTurn(due, due.policy().nextDue(now), job.id(), null);
        } catch (ColdvacException refusal) {
            // A full queue or disk is tried again. An unusable image is not: its server may be stopped only for a
            // restart.
            if (refusal.code() != ErrorCode.QUEUE_FULL && refusal.code() != ErrorCode.DISK_FULL) {
                store.endTurn(due, due.policy().nextDue(now), due.lastJobId(), refusal.getMessage());
            }
        }
    }

    /** A job of this policy that has yet to start will do for this turn too, so turns cannot pile up in the queue. */
    private Optional<Job> waiting(ImagePolicy due) {
        return jobs
                .list(new JobQuery(Set.of(JobState.QUEUED), due.image(), AutovacuumJob.NAME, null, Map.of(), 0, 1))
                .jobs()
                .stream()
                .filter(job -> new Policy(job.spec().parameters())
                        .canonical()
                        .equals(due.policy().canonical()))
                .findFirst();
    }

    private void poll() {
        try {
            store.due(Instant.now()).forEach(this::launch);
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && isRunning()) {
                LOG.warn("Autovacuum policies wait, and are tried again each second: {}", e.toString());
            }
            failing = true;
        }
    }
}
