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
    private boolean leaderWaits;

    /** {@code work} gets the member's number; the leader's is 0. */
    public Crew(WorkControl control, int maxHelpers, IntConsumer work) {
        this.control = control;
        this.maxHelpers = maxHelpers;
        this.work = work;
    }

    /** Works as the leader, waits for the others and returns the most that worked beside it at once. */
    public int run() {
        Roster.Shift shift = control.roster().enter(new Roster.Shift());
        control.want(maxHelpers);
        perform(0);
        control.want(-maxHelpers);
        int launched = awaitHelpers(shift);
        if (failure != null) {
            throw EngineThreads.unchecked(failure);
        }
        return launched;
    }

    private synchronized int awaitHelpers(Roster.Shift shift) {
        if (helpers > 0) {
            // A worker that is left with a large table may use the leader's place meanwhile.
            leaderWaits = true;
            control.roster().leave();
            control.freePlace();
            Monitors.await(this, () -> helpers == 0);
            control.roster().enter(shift);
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
                control.roster().enter(new Roster.Shift());
                perform(member);
                leave(member);
            });
        } catch (RuntimeException | Error e) {
            control.freePlace();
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
        control.roster().leave();
        members.clear(member);
        helpers = members.cardinality();
        // The last one hands its place to a waiting leader. Were it free for a moment, another crew could take it too.
        if (helpers > 0 || !leaderWaits) {
            control.freePlace();
        }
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
