package io.coldvac.storage;

import java.util.concurrent.atomic.LongAdder;

/** A job's running I/O totals. They are updated for each run of pages, never for each page. */
public final class IoCounters {
    final LongAdder reads = new LongAdder();
    final LongAdder bytesRead = new LongAdder();
    final LongAdder writes = new LongAdder();
    final LongAdder bytesWritten = new LongAdder();
    final LongAdder journalBytes = new LongAdder();
    final LongAdder walBytes = new LongAdder();
    final LongAdder syncs = new LongAdder();
    final LongAdder readWaitNanos = new LongAdder();
    final LongAdder writeWaitNanos = new LongAdder();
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
