package io.coldvac.engine.budget;

import io.coldvac.engine.work.Allowance;
import io.coldvac.engine.work.JobThrottle;
import io.coldvac.engine.work.ThrottleLimits;
import io.coldvac.engine.work.Ticker;
import io.coldvac.engine.work.WorkControl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sets the worker limit and the throttle of every running job, and keeps them balanced as jobs come, go and change. */
public final class ResourceBudget {
    private static final long PERIOD_NANOS = 100_000_000;

    private final BudgetLimits limits;
    private final Ticker ticker;
    private final Consumer<Runnable> launcher;
    private final Allowance service;
    private final List<Lease> leases = new ArrayList<>();
    private boolean watching;

    public ResourceBudget(BudgetLimits limits) {
        this(
                limits,
                Ticker.SYSTEM,
                watch -> Thread.ofPlatform().name("coldvac-budget").daemon().start(watch));
    }

    ResourceBudget(BudgetLimits limits, Ticker ticker, Consumer<Runnable> launcher) {
        this.limits = limits;
        this.ticker = ticker;
        this.launcher = launcher;
        service = new Allowance(ticker, limits.throttle());
    }

    /** Puts a job under the budget until the lease is closed. A null {@code parallel} takes the default. */
    public synchronized Lease join(WorkControl control, @Nullable Integer parallel, ThrottleLimits throttle) {
        Lease lease = new Lease(control, parallel, throttle);
        leases.add(lease);
        deal();
        if (!watching) {
            launcher.accept(this::watch);
            watching = true;
        }
        return lease;
    }

    /** Ends a period. Returns false, and expects no further call, once there are no jobs. */
    synchronized boolean rebalance() {
        leases.forEach(Lease::observe);
        deal();
        watching = !leases.isEmpty();
        return watching;
    }

    private void watch() {
        do {
            ticker.sleep(PERIOD_NANOS);
        } while (rebalance());
    }

    private void deal() {
        int[] shares = WorkerShares.deal(
                limits.workers(), leases.stream().map(Lease::claim).toList());
        for (int i = 0; i < shares.length; i++) {
            leases.get(i).control.setWorkerLimit(1 + shares[i]);
        }
    }

    /** One job's place in the budget. */
    public final class Lease implements AutoCloseable {
        private final WorkControl control;
        private final Allowance own;
        private final JobThrottle throttle;
        private final UsefulWorkers useful = new UsefulWorkers();
        private @Nullable Integer parallel;
        private long observedAt = ticker.nanos();
        private long sleptBefore;
        private long readBefore;

        private Lease(WorkControl control, @Nullable Integer parallel, ThrottleLimits limits) {
            this.control = control;
            this.parallel = parallel;
            own = new Allowance(ticker, limits);
            throttle = new JobThrottle(ticker, own, service);
            // Set once only: the failsafe takes the throttle off, and a later retuning must not put it back.
            control.setThrottle(throttle);
        }

        /** Takes effect at once, for sleeping workers too. */
        public void retune(@Nullable Integer parallel, ThrottleLimits limits) {
            synchronized (ResourceBudget.this) {
                this.parallel = parallel;
                if (own.set(limits)) {
                    useful.reset();
                }
                deal();
            }
        }

        @Override
        public void close() {
            synchronized (ResourceBudget.this) {
                leases.remove(this);
                deal();
            }
        }

        private WorkerShares.Claim claim() {
            int cap = Math.min(parallel == null ? limits.defaultWorkers() : parallel, limits.workersPerJob());
            return new WorkerShares.Claim(
                    control.wantedWorkers() - 1, throttle.isLimited() ? Math.min(cap, useful.count()) : cap);
        }

        private void observe() {
            long now = ticker.nanos();
            long slept = throttle.sleptNanos();
            long read = control.io().summary().bytesRead();
            double asleep = (double) (slept - sleptBefore) / Math.max(1, now - observedAt);
            useful.observe(control.activeWorkers(), asleep, read > readBefore);
            observedAt = now;
            sleptBefore = slept;
            readBefore = read;
        }
    }
}
