package io.coldvac.service.job.warmup;

import io.coldvac.engine.vacuum.JobControl;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A time without real jobs, which is the only time that the warm-up may use. The first starts with the service. */
final class Lull {
    private final long quietNanos;
    private int jobs;
    private long startNanos = System.nanoTime();
    private boolean broken;
    private boolean closed;
    private @Nullable JobControl practice;

    /** After a job, the next lull starts once no other has come for {@code quiet}. */
    Lull(Duration quiet) {
        this.quietNanos = quiet.toNanos();
    }

    synchronized void jobBegan() {
        jobs++;
        breakOff();
    }

    synchronized void jobEnded() {
        jobs--;
        startNanos = System.nanoTime() + quietNanos;
        notifyAll();
    }

    synchronized void close() {
        closed = true;
        breakOff();
        notifyAll();
    }

    private void breakOff() {
        broken = true;
        if (practice != null) {
            practice.cancel();
        }
    }

    /** Returns false once there will be no other lull. */
    synchronized boolean await() throws InterruptedException {
        while (!closed && (jobs > 0 || startNanos - System.nanoTime() > 0)) {
            TimeUnit.NANOSECONDS.timedWait(this, jobs > 0 ? Long.MAX_VALUE : startNanos - System.nanoTime());
        }
        broken = closed;
        return !closed;
    }

    /** Whether the lull that {@link #await} last found is over. */
    synchronized boolean isBroken() {
        return broken;
    }

    /** For one practice job, which the end of the lull cancels. Throws if that has come already. */
    synchronized JobControl nextControl() {
        JobControl control = new JobControl();
        practice = control;
        if (broken) {
            control.cancel();
        }
        control.checkCancelled();
        return control;
    }
}
