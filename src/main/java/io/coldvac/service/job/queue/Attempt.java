package io.coldvac.service.job.queue;

import io.coldvac.engine.budget.ResourceBudget;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.options.JobOptions;
import io.coldvac.engine.options.OptionParser;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.work.IoSummary;
import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.store.JobStore;
import io.coldvac.service.job.store.JobTransitions;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** One go at one job on this replica, as seen from outside the engine: its lease, its tuning and its reason to stop. */
final class Attempt {
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);
    private static final Duration STORE_RETRY = Duration.ofMillis(250);

    /** Limits a job of any length to a thousand writes of its progress. */
    private static final double PERCENT_STEP = 0.1;

    /** Why an attempt was told to stop. The first reason stands. */
    enum Stop {
        CANCELLED,
        OVERDUE,
        SHUTDOWN,
        LEASE_LOST
    }

    private final Lease lease;
    private final JobTransitions transitions;
    private final double earlierPercent;
    private final JobControl control = new JobControl();
    private final AtomicReference<@Nullable Stop> stop = new AtomicReference<>();
    private volatile Job job;
    private volatile @Nullable Supplier<JobProgress> progressSource;
    private volatile boolean claimed;
    private volatile boolean shuttingDown;
    private volatile boolean lockedOut;
    private ResourceBudget.@Nullable Lease share;
    private IoSummary accounted = control.io().summary();
    private boolean dryRun;
    private boolean guarded;
    private double recordedPercent;

    Attempt(Job job, Lease lease, JobTransitions transitions) {
        this.job = job;
        this.lease = lease;
        this.transitions = transitions;
        this.earlierPercent = job.status().progress().percent();
    }

    Job job() {
        return job;
    }

    String token() {
        return lease.token();
    }

    JobControl control() {
        return control;
    }

    @Nullable
    Stop stopReason() {
        return stop.get();
    }

    /** Whether the attempt has lost its job, or was cut short for not knowing. It then has nothing to record. */
    boolean wasLockedOut() {
        return lockedOut || lease.isLost();
    }

    JobProgress progress() {
        Supplier<JobProgress> source = progressSource;
        return (source == null ? JobProgress.of(job, control) : source.get()).after(earlierPercent);
    }

    /** Stores the progress where no lease has to be renewed. */
    void recordProgress() {
        JobProgress progress = progress();
        if (claimed && progress.percent() >= recordedPercent + PERCENT_STEP) {
            transitions.renew(job, token(), progress);
            recordedPercent = progress.percent();
        }
    }

    void showProgress(Supplier<JobProgress> source) {
        progressSource = source;
    }

    boolean claim(String replica) {
        claimed = transitions.claim(job, token(), replica);
        return claimed;
    }

    /** Takes the job's share of the workers and the throttle, and returns the options that it is based on. */
    synchronized JobOptions join(ResourceBudget budget) {
        JobOptions options = OptionParser.parse(job.options());
        dryRun = options.vacuum().dryRun();
        share = budget.join(control, options.vacuum().parallel(), options.throttle());
        return options;
    }

    /** Hands over the I/O figures of the last call and of this one. */
    synchronized void accountIo(BiConsumer<IoSummary, IoSummary> ledger) {
        IoSummary io = control.io().summary();
        // A dry run's figures include what it would have written.
        IoSummary real = dryRun
                ? new IoSummary(io.reads(), io.bytesRead(), 0, 0, 0, 0, 0, io.readWaitMillis(), 0, io.delayMillis())
                : io;
        ledger.accept(accounted, real);
        accounted = real;
    }

    synchronized void leaveBudget() {
        if (share != null) {
            share.close();
            share = null;
        }
    }

    /** Reads the job anew and follows a cancel or a retuning. Reading under the lock keeps two changes in order. */
    synchronized void follow(JobStore jobs) {
        Job stored = jobs.find(job.id()).orElse(job);
        if (share != null && !stored.options().equals(job.options())) {
            JobOptions options = OptionParser.parse(stored.options());
            share.retune(options.vacuum().parallel(), options.throttle());
            control.forgetRate();
        }
        job = stored;
        if (stored.status().cancelRequested()) {
            stop(Stop.CANCELLED);
        }
        checkDeadline();
    }

    void checkDeadline() {
        if (job.isOverdue(Instant.now())) {
            stop(Stop.OVERDUE);
        }
    }

    void shutDown() {
        shuttingDown = true;
        stop(Stop.SHUTDOWN);
    }

    /** Stores the progress too. Only one thread calls it, so an older percentage never overwrites a newer one. */
    void renew() {
        renewBy(() -> transitions.renew(job, token(), progress()));
    }

    private void renewBy(BooleanSupplier renewal) {
        if (claimed && !lease.isLost()) {
            lease.renew(renewal);
            if (lease.isLost()) {
                stop(Stop.LEASE_LOST);
            }
        }
    }

    /** For a job that other replicas could take over. */
    void guardWrites() {
        guarded = true;
        control.setWriteGuard(this::guardWrite);
    }

    Storage guard(Storage storage) {
        return guarded ? new GuardedStorage(storage, this::guardWrite) : storage;
    }

    /**
     * Runs before each write. With a stale lease the job may have moved, so the write is held back until the
     * store has said which, however long it is away.
     */
    private void guardWrite() {
        while (!lease.isFresh()) {
            boolean ours = insist(() -> {
                renewBy(() -> transitions.renew(job, token()));
                return !lease.isLost();
            });
            if (!ours) {
                lockedOut = true;
                throw new ColdvacException(
                        ErrorCode.LEASE_LOST,
                        "This replica no longer holds job " + job.id() + ". Its next owner recovers the image.");
            }
        }
    }

    /** Repeats a statement until the store answers it. A shutdown gives up, with false, and lets the lease run out. */
    boolean insist(BooleanSupplier statement) {
        for (boolean first = true; ; first = false) {
            try {
                return statement.getAsBoolean();
            } catch (DataAccessException e) {
                if (shuttingDown) {
                    return false;
                }
                if (first) {
                    LOG.warn(
                            "Job {} waits for the job store: {}",
                            job.id(),
                            e.getMostSpecificCause().toString());
                }
                LockSupport.parkNanos(STORE_RETRY.toNanos());
            }
        }
    }

    private void stop(Stop reason) {
        stop.compareAndSet(null, reason);
        control.cancel();
    }
}
