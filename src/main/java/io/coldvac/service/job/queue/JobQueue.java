package io.coldvac.service.job.queue;

import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.intake.JobDispatcher;
import io.coldvac.service.job.store.JobStore;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/**
 * Starts and stops the queue, and passes requests on to it. Its phase is the last to start and the first to stop, so no
 * job runs in a process that fails to start, and jobs can be watched while they wind down.
 */
@Component
final class JobQueue implements JobDispatcher, SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(JobQueue.class);

    /** Also how stale the progress is that other replicas show, and how long a cancel takes to cross over. */
    private static final Duration ATTEMPT_ROUND = Duration.ofMillis(250);

    private static final Duration QUEUE_ROUND = Duration.ofMillis(500);
    private static final Duration PURGE_ROUND = Duration.ofSeconds(5);

    private final LaneScheduler lanes;
    private final Replica replica;
    private final Housekeeper housekeeper;
    private final JobStore jobs;

    // A thread for each chore, so that a slow one cannot delay the renewal of leases.
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(
            3, Thread.ofPlatform().name("job-housekeeper-", 1).daemon().factory());
    private volatile boolean running;

    JobQueue(LaneScheduler lanes, Replica replica, Housekeeper housekeeper, JobStore jobs) {
        this.lanes = lanes;
        this.replica = replica;
        this.housekeeper = housekeeper;
        this.jobs = jobs;
    }

    @Override
    public void reschedule(String lane) {
        try {
            lanes.refresh(lane);
        } catch (RuntimeException e) {
            // The job is stored, so its caller must not be told that it failed. The housekeeper adds the lane.
            LOG.warn("Could not schedule a lane at once: {}", cause(e));
        }
    }

    @Override
    public void steer(String id) {
        replica.attemptAt(id).ifPresent(attempt -> attempt.follow(jobs));
    }

    @Override
    public Optional<JobProgress> liveProgress(String id) {
        return replica.attemptAt(id).map(Attempt::progress);
    }

    @Override
    public void start() {
        housekeeper.takeOverFromLastProcess();
        lanes.start();
        repeat(ATTEMPT_ROUND, housekeeper::tendAttempts);
        repeat(QUEUE_ROUND, housekeeper::tendQueue);
        repeat(PURGE_ROUND, housekeeper::purge);
        running = true;
    }

    @Override
    public void stop() {
        replica.stop();
        lanes.stop();
        // Not shutdownNow: an interrupt inside H2 closes its file.
        timer.close();
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public boolean isPauseable() {
        return false;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The chore catches what it throws, and ends with the timer.
    private void repeat(Duration pause, Runnable chore) {
        timer.scheduleWithFixedDelay(new Chore(chore), pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static String cause(Throwable e) {
        return NestedExceptionUtils.getMostSpecificCause(e).toString();
    }

    /** Survives a failure, and logs only the first of a run of them. */
    private static final class Chore implements Runnable {
        private final Runnable work;
        private boolean failing;

        Chore(Runnable work) {
            this.work = work;
        }

        @Override
        public void run() {
            try {
                work.run();
                failing = false;
            } catch (RuntimeException | OutOfMemoryError e) {
                if (!failing && e instanceof DataAccessException) {
                    LOG.warn("The job store does not answer: {}", cause(e));
                } else if (!failing) {
                    LOG.error("A round of housekeeping failed", e);
                }
                failing = true;
            }
        }
    }
}
