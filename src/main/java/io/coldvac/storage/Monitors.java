package io.coldvac.storage;

import java.util.function.BooleanSupplier;

/** Waiting that an interrupt cannot cut short: a write that has begun must be seen through. */
final class Monitors {
    private Monitors() {}

    /** The caller holds {@code monitor}. */
    static void await(Object monitor, BooleanSupplier condition) {
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            try {
                monitor.wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
