package io.coldvac.engine.work;

import io.coldvac.engine.io.Monitors;
import java.util.BitSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A leader and the workers that join it on one piece of work. Workers join and leave as the job's limit moves, so the
 * work must be in small claims that any member can take.
 */
public final class Crew {
    private final WorkControl control;
    private final int maxHelpers;
    private final IntConsumer work;
    private final BitSet members = new BitSet();
    private volatile int helpers;
    private volatile @Nullable Throwable failure;
    private int mostHelpers;

    /** {@code work} gets the member's number; the leader's is 0. */
    public Crew(WorkControl control, int maxHelpers, IntConsumer work) {
        this.control = control;
        this.maxHelpers = maxHelpers;
        this.work = work;
    }

    /** Works as the leader, waits for the others and returns the most that worked beside it at once. */
    public int run() {
        control.want(maxHelpers);
        perform(0);
        control.want(-maxHelpers);
        int launched = awaitHelpers();
        if (failure != null) {
            throw EngineThreads.unchecked(failure);
        }
        return launched;
    }

    private synchronized int awaitHelpers() {
        if (helpers > 0) {
            // A worker that is left with a large table may use the leader's place meanwhile.
            control.adjustWorkers(-1);
            Monitors.await(this, () -> helpers == 0);
            control.adjustWorkers(1);
        }
        return mostHelpers;
    }

    /** Adds workers for claims that nobody has taken, as far as the limit allows. */
    public void recruit(int unclaimed) {
        int wanted = Math.min(maxHelpers, unclaimed);
        if (helpers < wanted && control.hasIdleWorker()) {
            synchronized (this) {
                while (helpers < wanted && control.tryAddWorker()) {
                    launch();
                }
            }
        }
    }

    private void launch() {
        int member = members.nextClearBit(1);
        try {
            EngineThreads.start(() -> {
                perform(member);
                leave(member);
            });
        } catch (RuntimeException | Error e) {
            control.adjustWorkers(-1);
            throw e;
        }
        members.set(member);
        helpers = members.cardinality();
        mostHelpers = Math.max(mostHelpers, helpers);
    }

    private void perform(int member) {
        try {
            work.accept(member);
        } catch (Throwable e) {
            fail(e);
        }
    }

    private synchronized void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    private synchronized void leave(int member) {
        control.adjustWorkers(-1);
        members.clear(member);
        helpers = members.cardinality();
        notifyAll();
    }

    public boolean isStopping() {
        return failure != null || control.shouldStop();
    }

    /** Whether a member should take another claim. The leader stays to the end. */
    public boolean mayClaim(int member) {
        return !isStopping() && (member == 0 || !control.isOverLimit());
    }
}
