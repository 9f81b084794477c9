package io.coldvac.engine.commit;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.Monitors;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Numbers the batches of a job and tracks how far they have been written in place, and whether anything has failed. */
final class CommitOrder {
    /** A batch with the sequence number that must be in place before it is written. */
    record Queued(Batch batch, long after) {}

    private final Set<Long> appliedEarly = new HashSet<>();
    private List<Queued> waiting = new ArrayList<>();
    private long last;

    /** The highest sequence number that a thread has had to wait for. */
    private long awaited;

    private int groupSize;
    private volatile long applied;
    private volatile @Nullable ColdvacException failure;

    synchronized void add(Batch batch) {
        batch.setSequence(++last);
        Target fork = batch.target();
        long after = 0;
        if (fork != null) {
            after = batch.isOrdered() ? fork.lastSequence : 0;
            fork.lastSequence = last;
        }
        waiting.add(new Queued(batch, after));
        if (waiting.size() == groupSize) {
            notifyAll();
        }
    }

    /** Gives this many batches some time to gather, unless a thread waits for one that is already there. */
    synchronized void gather(int batches, long nanos) {
        groupSize = batches;
        Monitors.awaitAtMost(
                this,
                nanos,
                () -> waiting.isEmpty()
                        || waiting.size() >= batches
                        || awaited > last - waiting.size()
                        || failure != null);
    }

    /** The batches that are not logged yet, oldest first. */
    synchronized List<Queued> takeWaiting() {
        List<Queued> taken = waiting;
        waiting = new ArrayList<>();
        return taken;
    }

    synchronized long last() {
        return last;
    }

    /** All batches through this one have been written in place. */
    long applied() {
        return applied;
    }

    synchronized void markApplied(long sequence) {
        appliedEarly.add(sequence);
        long through = applied;
        while (appliedEarly.remove(through + 1)) {
            through++;
        }
        // The thread that gathers a group waits here too, and has no use for this news.
        boolean someoneWaits = awaited > applied;
        applied = through;
        if (someoneWaits) {
            notifyAll();
        }
    }

    void awaitApplied(long sequence) {
        if (applied < sequence) {
            synchronized (this) {
                if (sequence > awaited) {
                    awaited = sequence;
                    notifyAll();
                }
                Monitors.await(this, () -> applied >= sequence || failure != null);
            }
        }
        checkHealthy();
    }

    /** The first failure stays: after a failed fsync, a second one could succeed although data was lost. */
    synchronized void fail(Throwable cause) {
        if (failure == null) {
            failure = ColdvacException.of(cause);
        }
        notifyAll();
    }

    void checkHealthy() {
        ColdvacException failed = failure;
        if (failed != null) {
            throw failed;
        }
    }
}
