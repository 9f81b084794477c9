package io.coldvac.engine.commit;

import io.coldvac.engine.commit.CommitOrder.Queued;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.Logs;
import io.coldvac.engine.log.RedoLog;
import io.coldvac.engine.log.Target;
import io.coldvac.engine.relation.DirtyFiles;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.work.Background;
import io.coldvac.engine.work.WorkControl;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Takes batches through three stages: into the log, which is then synced; into place; and to the device.
 *
 * <p>On a disk each stage has threads of its own, so workers keep computing and many batches share one sync. In memory
 * a worker takes its own batch through, while the pages are still in its processor's cache. Memory is bounded by the
 * job's buffers, which a batch holds until it is in place.
 */
public final class Committer implements Sink {
    /** Write-back starts after this much, so that the device is busy while the workers are. */
    private static final long WRITE_BACK_BYTES = 4L << 20;

    /** What went round the cache is at the device already, so it needs a sync far less often. */
    private static final int DIRECT_WRITE_DISCOUNT = 16;

    /** A write that takes this long has waited for a device, so more of them at once will help. */
    private static final long SLOW_WRITE_NANOS = 3_000_000;

    /** Batches wait for each other so as to share a sync, until they hold this share of the buffers. */
    private static final int GROUPS_PER_BUDGET = 4;

    /** The workers' read-ahead can hold the buffers that would complete a group, so its wait has an end. */
    private static final long GATHER_NANOS = 20_000_000;

    private final BufferBudget buffers;
    private final boolean checksums;
    private final int ioConcurrency;
    private final WorkControl control;
    private final Logs logs;
    private final boolean inMemory;
    private final DirtyFiles dirty;
    private final CommitOrder order = new CommitOrder();
    private final Background logging = new Background();
    private final Background applying = new Background();
    private final Background syncing = new Background();
    private final Runnable logTask = this::logGroup;
    private final Runnable writeBackTask = this::writeBack;
    private final Object logLock = new Object();
    private final Object syncLock = new Object();
    private volatile long durable;

    public Committer(
            Storage storage,
            Logs logs,
            BufferBudget buffers,
            WorkControl control,
            boolean checksums,
            int ioConcurrency,
            boolean inMemory) {
        this.buffers = buffers;
        this.checksums = checksums;
        this.ioConcurrency = ioConcurrency;
        this.control = control;
        this.logs = logs;
        this.inMemory = inMemory;
        this.dirty = new DirtyFiles(storage, control.io());
    }

    @Override
    public boolean writes() {
        return true;
    }

    @Override
    public RedoLog logOf(RelationFile relation) {
        return logs.logOf(relation);
    }

    @Override
    public long highestLsn() {
        return logs.highestLsn();
    }

    @Override
    public boolean isDurable(Target fork) {
        return fork.lastSequence <= durable;
    }

    @Override
    public Background spareThread() {
        return inMemory ? logging : new Background();
    }

    @Override
    public void read(Target fork, int block, MemorySegment target, long changedBy) {
        if (changedBy > 0) {
            order.awaitApplied(changedBy);
        }
        fork.segments.read(block, target);
    }

    @Override
    public void enqueue(Batch batch) {
        order.add(batch);
    }

    @Override
    public void flush(boolean inBackground) {
        if (inMemory && !inBackground) {
            long began = System.nanoTime();
            logWaiting();
            control.io().writeWaitNanos.add(System.nanoTime() - began);
        } else {
            logging.executeOnce(logTask);
        }
        order.checkHealthy();
    }

    private void logGroup() {
        if (!inMemory) {
            order.gather(buffers.count() / GROUPS_PER_BUDGET, GATHER_NANOS);
        }
        logWaiting();
    }

    private void logWaiting() {
        List<Queued> group;
        int placed = 0;
        synchronized (logLock) {
            group = order.takeWaiting();
            try {
                // Also with nothing to log: a second fsync would succeed after a failed one, and vouch for lost data.
                order.checkHealthy();
                for (int i = 0; i < group.size(); i++) {
                    order.checkHealthy();
                    control.guardWrite();
                    Batch batch = group.get(i).batch();
                    long needed = logs.needsDurable(batch);
                    if (needed > durable) {
                        logs.sync();
                        place(group.subList(placed, i));
                        placed = i;
                        makeDurable(needed);
                    }
                    logs.append(batch, durable);
                }
                logs.sync();
            } catch (Throwable e) {
                order.fail(e);
            }
        }
        place(group.subList(placed, group.size()));
    }

    private void place(List<Queued> logged) {
        for (Queued queued : logged) {
            if (inMemory) {
                apply(queued);
            } else {
                applying.execute(() -> apply(queued));
            }
        }
    }

    /** After a failure this only releases the buffer: recovery decides what counts. */
    private void apply(Queued queued) {
        Batch batch = queued.batch();
        try {
            order.awaitApplied(queued.after());
            write(batch);
            order.markApplied(batch.sequence());
            if (!inMemory && dirty.bytes() >= WRITE_BACK_BYTES) {
                syncing.executeOnce(writeBackTask);
            }
        } catch (Throwable e) {
            order.fail(e);
            if (batch.target() != null) {
                control.doubt(batch.relation().locator());
            }
            batch.doubt();
        } finally {
            buffers.release(batch);
        }
    }

    private void write(Batch batch) {
        Target fork = batch.target();
        if (fork == null) {
            return;
        }
        dirty.beforeWriting(fork.segments);
        if (batch.kind() == Batch.Kind.TRUNCATE) {
            fork.segments.truncate(batch.oldBlocks(), batch.truncateTo());
            dirty.add(fork.segments, batch.truncateTo(), batch.oldBlocks() - 1, 0);
            return;
        }
        for (int i = 0; checksums && batch.lsn() != 0 && i < batch.count(); i++) {
            if (!batch.page(i).isNew()) {
                batch.page(i).setChecksum(PageChecksum.compute(batch.page(i), batch.block(i)));
            }
        }
        boolean direct = fork.segments.direct().isInUse();
        int discount = direct ? DIRECT_WRITE_DISCOUNT : 1;
        for (int i = 0; i < batch.count(); ) {
            MemorySegment extent = batch.extentAt(i);
            int count = (int) (extent.byteSize() / Page.BYTES);
            long began = System.nanoTime();
            fork.segments.write(batch.block(i), extent);
            if (System.nanoTime() - began > SLOW_WRITE_NANOS || direct) {
                applying.widen(ioConcurrency);
            }
            dirty.add(fork.segments, batch.block(i), batch.block(i) + count - 1, extent.byteSize() / discount);
            i += count;
        }
    }

    private void writeBack() {
        try {
            if (dirty.bytes() >= WRITE_BACK_BYTES) {
                makeDurable(order.applied());
            }
        } catch (Throwable e) {
            order.fail(e);
        }
    }

    private void makeDurable(long sequence) {
        order.awaitApplied(sequence);
        synchronized (syncLock) {
            order.checkHealthy();
            if (durable >= sequence) {
                return;
            }
            long applied = order.applied();
            try {
                dirty.sync();
            } catch (RuntimeException e) {
                order.fail(e);
                throw e;
            }
            durable = applied;
        }
    }

    @Override
    public void beforeChange(RelationFile relation) {
        control.guardWrite();
        synchronized (logLock) {
            order.checkHealthy();
            try {
                logs.beforeChange(relation);
            } catch (RuntimeException e) {
                order.fail(e);
                throw e;
            }
        }
    }

    /** The new pages become durable with the first batch that is written to them. */
    @Override
    public void extend(Target fork, int oldBlocks, int blocks) {
        order.checkHealthy();
        control.guardWrite();
        dirty.beforeWriting(fork.segments);
        fork.segments.extend(oldBlocks, blocks);
        dirty.addDirectory(fork.segments.directory());
    }

    @Override
    public void drain() {
        order.awaitApplied(order.last());
    }

    @Override
    public void settle() {
        makeDurable(order.last());
        synchronized (logLock) {
            order.checkHealthy();
            try {
                logs.durableThrough(durable);
            } catch (RuntimeException e) {
                order.fail(e);
                throw e;
            }
        }
    }

    @Override
    public void close() {
        order.fail(new ColdvacException(ErrorCode.INTERNAL_ERROR, "The page store is closed."));
        logWaiting();
        logging.awaitIdle();
        applying.awaitIdle();
        syncing.awaitIdle();
        dirty.close();
    }
}
