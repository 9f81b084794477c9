package io.coldvac.budget;

import java.util.concurrent.locks.LockSupport;

/** The budget's clock, which tests replace. */
interface Ticker {
    Ticker SYSTEM = new Ticker() {
        @Override
        public long nanos() {
            return System.nanoTime();
        }

        @Override
        public void sleep(long nanos) {
            LockSupport.parkNanos(nanos);
        }
    };

    long nanos();

    /** May return early. */
    void sleep(long nanos);
}
