package io.coldvac.engine.page;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.work.EngineThreads;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in a {@link Scan}: it claims runs, reads them, visits their pages and commits the changed ones.
 *
 * <p>While reads come from the system's cache it makes them itself, so that the pages are in its processor's cache
 * when it visits them. Once they wait for a device, it keeps more and more of them in flight.
 */
final class ScanWorker {
    private static final int STEADY_READ_AHEAD = 6;

    /** A single slow read is more often a preempted thread than a device. */
    private static final int SLOW_READS_TO_DEEPEN = 2;

    private static final int QUICK_READS_TO_RELAX = 16;

    private final Scan scan;
    private final PageStore store;
    private final int member;
    private final @Nullable PageVisitor[] visitors;
    private final Deque<RunRead> reads = new ArrayDeque<>();
    private int nextRun;
    private int chunkEnd;
    private int readAhead;

    /** How many reads in a row were slow (above zero) or quick (below). */
    private int streak;

    ScanWorker(Scan scan, int member) {
        this.scan = scan;
        this.store = scan.store;
        this.member = member;
        this.visitors = new PageVisitor[scan.ranges.size()];
        this.readAhead = minReadAhead();
    }

    void work() {
        try {
            while (!scan.crew.isStopping()) {
                startReads();
                RunRead read = reads.peekFirst();
                if (read == null) {
                    return;
                }
                long began = System.nanoTime();
                adapt(read.await());
                store.control().io().readWaitNanos.add(System.nanoTime() - began);
                visit(read);
            }
        } finally {
            for (RunRead read = reads.pollFirst(); read != null; read = reads.pollFirst()) {
                read.abandon();
                store.buffers().release(read.buffer);
            }
        }
    }

    void finish() {
        for (PageVisitor visitor : visitors) {
            if (visitor != null) {
                visitor.finish();
            }
        }
    }

    private void startReads() {
        while (reads.size() < Math.max(1, readAhead)) {
            RunBuffer buffer = reads.isEmpty()
                    ? store.buffers().acquire()
                    : store.buffers().tryAcquire();
            if (buffer == null) {
                return;
            }
            RunRead read = null;
            try {
                read = claim(buffer);
            } finally {
                if (read == null) {
                    store.buffers().release(buffer);
                }
            }
            if (read == null) {
                return;
            }
            reads.addLast(read);
            if (readAhead > 0) {
                read.startAhead(
                        (scan.offload && readAhead == minReadAhead() && streak < SLOW_READS_TO_DEEPEN)
                                ? scan.spareThread
                                : EngineThreads::start);
            }
        }
    }

    /** The next run that has a wanted block. */
    private @Nullable RunRead claim(RunBuffer buffer) {
        while (nextRun < chunkEnd || claimChunk()) {
            int run = nextRun++;
            int index = scan.rangeOf(run);
            ScanRange range = scan.ranges.get(index);
            int firstBlock = scan.firstBlockOf(index, run);
            int count = lengthOf(range, firstBlock);
            long wanted = 0;
            for (int i = 0; i < count; i++) {
                wanted |= range.wanted().test(firstBlock + i) ? 1L << i : 0;
            }
            if (wanted != 0) {
                return new RunRead(scan, index, firstBlock, wanted, buffer);
            }
            range.progress().accept(count);
        }
        return null;
    }

    private boolean claimChunk() {
        if (scan.crew.mayClaim(member)) {
            nextRun = scan.claimChunk();
            chunkEnd = scan.chunkEnd(nextRun);
        }
        return nextRun < chunkEnd;
    }

    private static int lengthOf(ScanRange range, int firstBlock) {
        return Math.min(ScanOptions.RUN_BLOCKS, range.end() - firstBlock);
    }

    private int minReadAhead() {
        return scan.offload || scan.direct ? Math.min(STEADY_READ_AHEAD, scan.maxReadAhead()) : 0;
    }

    private void adapt(boolean slow) {
        streak = slow ? Math.max(0, streak) + 1 : Math.min(0, streak) - 1;
        if (streak >= SLOW_READS_TO_DEEPEN) {
            readAhead = Math.min(scan.maxReadAhead(), Math.max(2, 2 * readAhead));
        } else if (streak <= -QUICK_READS_TO_RELAX) {
            readAhead = Math.max(minReadAhead(), readAhead > 2 ? readAhead / 2 : 0);
            streak = 0;
        }
    }

    private void visit(RunRead read) {
        ScanRange range = scan.ranges.get(read.range);
        PageVisitor visitor = visitors[read.range];
        if (visitor == null) {
            visitor = range.visitors().get();
            visitors[read.range] = visitor;
        }
        Fork fork = range.fork();
        PageWatch watch = fork.log.usesOldPages() ? visitor.watch() : null;
        long written = fork.writtenIn(read.firstBlock / ScanOptions.RUN_BLOCKS);
        long changed = 0;
        long hinted = 0;
        for (long left = read.wanted; left != 0; left &= left - 1) {
            int slot = Long.numberOfTrailingZeros(left);
            int block = read.firstBlock + slot;
            Page page = read.buffer.page(slot);
            if (visitPage(fork, visitor, block, page, watch)) {
                changed |= 1L << slot;
                hinted |= visitor.onlyHinted() ? 1L << slot : 0;
                // After an earlier write a crash could leave sectors of three versions, and a delta mends only two.
                store.encodePage(fork, read.buffer, block, page, (written >>> slot & 1) == 0 ? watch : null);
            }
        }
        if (watch != null) {
            watch.end();
        }
        visitor.endRun();
        finishRun(read, changed, hinted);
    }

    private static boolean visitPage(Fork fork, PageVisitor visitor, int block, Page page, @Nullable PageWatch watch) {
        try {
            if (watch != null) {
                fork.checkAndWatch(block, page, watch);
            } else {
                fork.check(block, page);
            }
        } catch (ColdvacException damage) {
            visitor.damaged(block, damage);
            return false;
        }
        try {
            return visitor.visit(block, page);
        } catch (CorruptPageException e) {
            visitor.damaged(block, fork.corrupt(block, String.valueOf(e.getMessage())));
        } catch (IndexOutOfBoundsException e) {
            visitor.damaged(block, fork.corrupt(block, "a length or position in the page leads outside it"));
        }
        return false;
    }

    private Batch batchOf(RunRead read, long changed, long hinted) {
        Fork fork = scan.ranges.get(read.range).fork();
        Batch batch =
                Batch.ofRun(fork.target, read.firstBlock, read.buffer, changed).withHintsOnly(hinted);
        PageVisitor.Receipt receipt = requireNonNull(visitors[read.range]).receipt();
        if (receipt != null) {
            batch.onDoubt(receipt::inDoubt);
        }
        return batch.encodeFor(fork.log);
    }

    private void finishRun(RunRead read, long changed, long hinted) {
        ScanRange range = scan.ranges.get(read.range);
        Batch batch = changed == 0 ? null : batchOf(read, changed, hinted);
        reads.removeFirst();
        if (batch == null) {
            store.buffers().release(read.buffer);
        } else {
            range.fork().markWritten(read.firstBlock / ScanOptions.RUN_BLOCKS, changed);
            scan.commit(batch);
        }
        // A run counts as done once it is paid for, or a throttled job would seem faster than it is.
        store.control().charge(Long.bitCount(read.wanted), Long.bitCount(changed));
        range.progress().accept(lengthOf(range, read.firstBlock));
    }
}
