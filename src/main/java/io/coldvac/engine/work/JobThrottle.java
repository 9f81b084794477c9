package io.coldvac.engine.work;

import io.coldvac.engine.format.Page;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

/** Holds a job's workers to the job's limits and to the service's. */
public final class JobThrottle implements Throttle {
    /** A sleeping worker notices a cancel or a new limit within this time. */
    private static final long LONGEST_SLEEP_NANOS = 20_000_000;

    private final Ticker ticker;
    private final Allowance own;
    private final Allowance service;
    private final Meter[] meters;
    private final LongAdder slept = new LongAdder();

    public JobThrottle(Ticker ticker, Allowance own, Allowance service) {
        this.ticker = ticker;
        this.own = own;
        this.service = service;
        meters = new Meter[] {own.cost, own.bytes, service.cost, service.bytes};
    }

    @Override
    public boolean isLimited() {
        return own.isLimited() || service.isLimited();
    }

    /** Summed over workers, with the waits that are still going on. */
    public long sleptNanos() {
        return slept.sum();
    }

    @Override
    public long charge(int pagesRead, int pagesDirtied, BooleanSupplier giveUp) {
        if (!isLimited()) {
            return 0;
        }
        double cost = ThrottleLimits.cost(pagesRead, pagesDirtied);
        double bytes = ((double) pagesRead + pagesDirtied) * Page.BYTES;
        Meter.Debt[] debts = {
            own.cost.charge(cost), own.bytes.charge(bytes), service.cost.charge(cost), service.bytes.charge(bytes)
        };
        long waited = 0;
        for (int i = 0; i < meters.length; i++) {
            waited += await(meters[i], debts[i], giveUp);
        }
        return waited;
    }

    private long await(Meter meter, Meter.Debt debt, BooleanSupplier giveUp) {
        long waited = 0;
        for (long left = meter.nanosUntilPaid(debt);
                left > 0 && !giveUp.getAsBoolean();
                left = meter.nanosUntilPaid(debt)) {
            long start = ticker.nanos();
            ticker.sleep(Math.min(left, LONGEST_SLEEP_NANOS));
            long nanos = ticker.nanos() - start;
            slept.add(nanos);
            waited += nanos;
        }
        meter.forgive(debt);
        return waited;
    }
}
