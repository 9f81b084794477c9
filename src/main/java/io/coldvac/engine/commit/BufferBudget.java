package io.coldvac.engine.commit;

import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.work.IoCounters;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Limits the buffers that one job has between reading and writing. Waiting for one is the job's back pressure. */
public final class BufferBudget {
    private final int count;
    private final Semaphore free;
    private final IoCounters io;

    public BufferBudget(long bytes, IoCounters io) {
        this.count = Math.clamp(bytes / RunBuffer.BYTES, 1, 1 << 20);
        this.free = new Semaphore(count);
        this.io = io;
    }

    int count() {
        return count;
    }

    /** A caller that holds a buffer must use {@link #tryAcquire}, or two of them could wait for each other. */
    public RunBuffer acquire() {
        if (!free.tryAcquire()) {
            long began = System.nanoTime();
            free.acquireUninterruptibly();
            io.writeWaitNanos.add(System.nanoTime() - began);
        }
        return take();
    }

    public @Nullable RunBuffer tryAcquire() {
        return free.tryAcquire() ? take() : null;
    }

    private RunBuffer take() {
        try {
            return RunBuffer.take();
        } catch (OutOfMemoryError e) {
            free.release();
            throw e;
        }
    }

    public void release(RunBuffer buffer) {
        buffer.giveBack();
        free.release();
    }

    public void release(Batch batch) {
        RunBuffer buffer = batch.buffer();
        if (buffer != null) {
            release(buffer);
        }
    }
}
