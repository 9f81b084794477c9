package io.coldvac.service.job.queue;

import java.time.Duration;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * What an attempt knows about its hold on a job. Others may take the job once the store has seen no renewal for the
 * whole term. The holder trusts a renewal for half a term, counted from before it was sent, so it always starts to
 * doubt first.
 */
final class Lease {
    private final String token = UUID.randomUUID().toString();
    private final long trustNanos;
    private final LongSupplier nanoClock;
    private volatile long confirmedAtNanos;
    private volatile boolean lost;

    /** To be made before the job is claimed, which counts as the first renewal. */
    Lease(Duration term, LongSupplier nanoClock) {
        this.trustNanos = term.toNanos() / 2;
        this.nanoClock = nanoClock;
        this.confirmedAtNanos = nanoClock.getAsLong();
    }

    String token() {
        return token;
    }

    /** Whether the job is certainly still ours. Cheap enough to ask before every write. */
    boolean isFresh() {
        return !lost && nanoClock.getAsLong() - confirmedAtNanos < trustNanos;
    }

    boolean isLost() {
        return lost;
    }

    /** Runs a renewal against the store, which says whether the job was still ours. */
    void renew(BooleanSupplier renewal) {
        long sentAtNanos = nanoClock.getAsLong();
        if (renewal.getAsBoolean()) {
            confirmedAtNanos = sentAtNanos;
        } else {
            lost = true;
        }
    }
}
