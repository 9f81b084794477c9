package io.coldvac.engine.page;

import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.work.EngineThreads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The reading of one run's wanted blocks into a buffer, on the worker's thread or ahead of it on another. */
final class RunRead {
    /** Reading a few unwanted blocks is cheaper than another call. */
    private static final int MAX_GAP_BLOCKS = 3;

    /**
     * The system's cache, or its own read-ahead from a quick device, delivers 400 MB a second or more. Further reads in
     * flight would only break up the sequence that this read-ahead depends on.
     */
    private static final long QUICK_NANOS_PER_BLOCK = 20_000;

    private static final long QUICK_NANOS_PER_CALL = 45_000;

    final int range;
    final int firstBlock;
    final long wanted;
    final RunBuffer buffer;

    private final Fork fork;
    private final long sequence;
    private final int combineBlocks;
    private final AtomicBoolean taken = new AtomicBoolean();
    private @Nullable CompletableFuture<?> ahead;
    private boolean slow;

    RunRead(Scan scan, int range, int firstBlock, long wanted, RunBuffer buffer) {
        this.range = range;
        this.firstBlock = firstBlock;
        this.wanted = wanted;
        this.buffer = buffer;
        this.fork = scan.ranges.get(range).fork();
        this.sequence = scan.sequencesAtStart[range];
        this.combineBlocks = scan.store.options().ioCombineBlocks();
    }

    static boolean isSlow(long nanos, int calls, int blocks) {
        return nanos > calls * QUICK_NANOS_PER_CALL + blocks * QUICK_NANOS_PER_BLOCK;
    }

    void startAhead(Executor executor) {
        ahead = CompletableFuture.runAsync(
                () -> {
                    if (!taken.getAndSet(true)) {
                        read();
                    }
                },
                executor);
    }

    /** Reads now if no other thread has begun to. Returns whether the read had to wait for a device. */
    boolean await() {
        if (!taken.getAndSet(true) || ahead == null) {
            read();
        } else {
            EngineThreads.join(ahead);
        }
        return slow;
    }

    /** Waits until nothing writes into the buffer any more. */
    void abandon() {
        if (taken.getAndSet(true) && ahead != null) {
            ahead.handle((_, _) -> true).join();
        }
    }

    private void read() {
        long began = System.nanoTime();
        int calls = 0;
        for (long left = wanted; left != 0; calls++) {
            int first = Long.numberOfTrailingZeros(left);
            int last = first;
            for (left &= left - 1; left != 0; left &= left - 1) {
                int next = Long.numberOfTrailingZeros(left);
                if (next - last > MAX_GAP_BLOCKS + 1 || next - first >= combineBlocks) {
                    break;
                }
                last = next;
            }
            fork.readRaw(firstBlock + first, buffer.slots(first, last - first + 1), sequence);
        }
        slow = isSlow(System.nanoTime() - began, calls, Long.bitCount(wanted));
    }
}
