package io.coldvac.engine.work;

import java.util.concurrent.atomic.LongAdder;

/** A job's running I/O totals. They are updated for each run of pages, never for each page. */
public final class IoCounters {
    public final LongAdder reads = new LongAdder();
    public final LongAdder bytesRead = new LongAdder();
    public final LongAdder writes = new LongAdder();
    public final LongAdder bytesWritten = new LongAdder();
    public final LongAdder journalBytes = new LongAdder();
    public final LongAdder walBytes = new LongAdder();
    public final LongAdder syncs = new LongAdder();
    public final LongAdder readWaitNanos = new LongAdder();
    public final LongAdder writeWaitNanos = new LongAdder();
    final LongAdder delayNanos = new LongAdder();

    public IoSummary summary() {
        return new IoSummary(
                reads.sum(),
                bytesRead.sum(),
                writes.sum(),
                bytesWritten.sum(),
                journalBytes.sum(),
                walBytes.sum(),
                syncs.sum(),
                readWaitNanos.sum() / 1e6,
                writeWaitNanos.sum() / 1e6,
                delayNanos.sum() / 1e6);
    }
}
