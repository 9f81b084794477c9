package io.coldvac.engine.work;

import java.util.concurrent.locks.LockSupport;

/** The budget's clock, which tests replace. */
public interface Ticker {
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
