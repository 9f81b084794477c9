package io.coldvac.engine.io;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waiting that an interrupt cannot cut short: a write that has begun must be seen through. */
public final class Monitors {
    private Monitors() {}

    /** Waits for no longer than {@code nanos}. An interrupt may end this wait, since nothing rests on its length. */
    public static void awaitAtMost(Object monitor, long nanos, BooleanSupplier condition) {
        long end = System.nanoTime() + nanos;
        try {
            for (long left = nanos; left > 0 && !condition.getAsBoolean(); left = end - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(monitor, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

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
