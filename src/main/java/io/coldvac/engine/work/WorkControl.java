package io.coldvac.engine.work;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.RelFileLocator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Steers one job from outside while it runs. Any thread may call it; changes take effect between runs of pages. */
public class WorkControl {
    private final IoCounters io;
    private final AtomicInteger workerLimit;
    private final AtomicInteger active;
    private final AtomicInteger wanted;
    private final Roster roster;
    private final Set<RelFileLocator> inDoubt = ConcurrentHashMap.newKeySet();
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private volatile Consumer<String> listener = _ -> {};
    private volatile boolean cancelled;
    private volatile boolean finishing;
    private volatile @Nullable Step step;
    private volatile Throttle throttle = Throttle.NONE;
    private volatile Runnable writeGuard = () -> {};

    public WorkControl() {
        this(new IoCounters(), new AtomicInteger(), new AtomicInteger(), new AtomicInteger(), new Roster());
    }

    private WorkControl(
            IoCounters io, AtomicInteger workerLimit, AtomicInteger active, AtomicInteger wanted, Roster roster) {
        this.io = io;
        this.workerLimit = workerLimit;
        this.active = active;
        this.wanted = wanted;
        this.roster = roster;
    }

    /**
     * A control for a part of the job that has to run to its end. It shares the job's workers, counters, throttle and
     * write guard. A cancellation only ends its waits for the throttle.
     */
    public final WorkControl uncancellable() {
        WorkControl part = new WorkControl(io, workerLimit, active, wanted, roster);
        part.setThrottle((read, dirtied, _) -> pace(read, dirtied));
        part.setWriteGuard(this::guardWrite);
        return part;
    }

    /** Stops the job at the next batch boundary. Finished work is kept. */
    public final void cancel() {
        cancelled = true;
    }

    public final boolean isCancelled() {
        return cancelled;
    }

    /** Lets the job's last steps, which record its finished work, run even if it is cancelled. */
    public final void beginFinishing() {
        finishing = true;
    }

    final boolean shouldStop() {
        return cancelled && !finishing;
    }

    /** Throws {@code CANCELLED} if the job should stop. */
    public final void checkCancelled() {
        if (shouldStop()) {
            throw new ColdvacException(ErrorCode.CANCELLED, "The job was cancelled. Its finished work is kept.");
        }
    }

    /** Sets how many threads may work at once, the leader included. It overrides the job's own option. */
    public final void setWorkerLimit(int threads) {
        workerLimit.set(Math.max(1, threads));
    }

    /** Sets the limit unless {@link #setWorkerLimit} has. */
    public final void suggestWorkerLimit(int threads) {
        workerLimit.compareAndSet(0, Math.max(1, threads));
    }

    public final int workerLimit() {
        int limit = workerLimit.get();
        return limit > 0 ? limit : Runtime.getRuntime().availableProcessors();
    }

    /** Threads at work now, the leader included. */
    public final int activeWorkers() {
        return 1 + active.get();
    }

    /** Threads that the work at hand could use if there were no limit. */
    public final int wantedWorkers() {
        return 1 + wanted.get();
    }

    public final void setThrottle(Throttle throttle) {
        this.throttle = throttle;
    }

    public final boolean isThrottled() {
        return throttle.isLimited();
    }

    /** Runs before each batch is logged. If it throws, the job writes no further batch and fails with that error. */
    public final void setWriteGuard(Runnable guard) {
        this.writeGuard = guard;
    }

    /** Makes this the control of a side task of {@code job}: it has the same workers and throttle, and stops with it. */
    public final void follow(WorkControl job) {
        setWorkerLimit(job.workerLimit());
        setThrottle((read, dirtied, _) -> {
            job.charge(read, 0);
            setWorkerLimit(job.workerLimit());
            if (job.isCancelled()) {
                cancel();
            }
            return 0;
        });
    }

    /** Tells the user at once of something that the job is about to do, and returns when that is done. */
    public final void warn(String warning) {
        warnings.add(warning);
        listener.accept(warning);
    }

    /** The listener runs on the job's thread, which waits for it. */
    public final void onWarning(Consumer<String> newListener) {
        listener = newListener;
    }

    /** What {@link #warn} has been given so far. */
    public final List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Shows the step for as long as the work takes. */
    public final <T> T during(Step shown, Supplier<T> work) {
        step = shown;
        try {
            return work.get();
        } finally {
            step = null;
        }
    }

    public final Optional<Step> step() {
        return Optional.ofNullable(step);
    }

    public final IoCounters io() {
        return io;
    }

    /** Throws if the job may no longer write. */
    public final void guardWrite() {
        writeGuard.run();
    }

    /** Once the store is closed: whether a change to the relation was never put in place, and was left to recovery. */
    public final boolean isInDoubt(RelFileLocator relation) {
        return inDoubt.contains(relation);
    }

    public final void doubt(RelFileLocator relation) {
        inDoubt.add(relation);
    }

    public final void charge(int pagesRead, int pagesDirtied) {
        io.delayNanos.add(pace(pagesRead, pagesDirtied));
    }

    private long pace(int pagesRead, int pagesDirtied) {
        betweenRuns();
        return throttle.charge(pagesRead, pagesDirtied, this::isCancelled);
    }

    /** Each worker calls this once for each run of pages. */
    protected void betweenRuns() {}

    public final Roster roster() {
        return roster;
    }

    final void want(int workers) {
        wanted.addAndGet(workers);
    }

    public final boolean hasIdleWorker() {
        return activeWorkers() < workerLimit();
    }

    final boolean tryAddWorker() {
        int now = active.get();
        return 1 + now < workerLimit() && active.compareAndSet(now, now + 1);
    }

    final boolean isOverLimit() {
        return activeWorkers() > workerLimit();
    }

    /** A worker ends, or a leader lends its place. */
    final void freePlace() {
        active.decrementAndGet();
    }
}
