package io.coldvac.engine.work;

import java.util.function.BooleanSupplier;

/** Slows a job down. Its workers call this at the same time, once for each run of pages. */
@FunctionalInterface
public interface Throttle {
    Throttle NONE = (pagesRead, pagesDirtied, giveUp) -> 0;

    /** Whether a charge can make a worker wait just now. */
    default boolean isLimited() {
        return !equals(NONE);
    }

    /** Accounts for work done, waits as long as that calls for or until {@code giveUp}, and returns the nanoseconds waited. */
    long charge(int pagesRead, int pagesDirtied, BooleanSupplier giveUp);
}
