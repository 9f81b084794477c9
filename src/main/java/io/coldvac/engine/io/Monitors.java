package io.coldvac.engine.io;

import java.util.function.BooleanSupplier;

/** Waiting that an interrupt cannot cut short: a write that has begun must be seen through. */
public final class Monitors {
    private Monitors() {}

    /** The caller holds {@code monitor}. */
    public static void await(Object monitor, BooleanSupplier condition) {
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
