package io.coldvac.engine.page;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.relation.DirectFiles;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets scans of files that are not in the system's cache go round it. Filling that cache costs more than a quick device
 * takes to deliver the pages twice. With a slow device the cache is the better way, since the heap is read again.
 *
 * <p>The kernel keeps its cache right only if direct writes and cached I/O on one file never overlap in time. So a
 * fork changes over only while none of its writes is under way.
 */
final class CacheBypass {
    private static final int MIN_BLOCKS = 1024;
    private static final int PROBES = 3;

    /** For a run: 500 MB a second, with one read in flight. */
    private static final long QUICK_NANOS = 1_000_000;

    private final PageStore store;
    private volatile @Nullable Boolean quickDevice;

    CacheBypass(PageStore store) {
        this.store = store;
    }

    /** Returns the forks that now go round the cache. They must be given to {@link #end}. */
    List<Fork> begin(List<ScanRange> ranges) {
        List<Fork> cold = new ArrayList<>();
        for (ScanRange range : ranges) {
            if (isWorthIt(range)) {
                cold.add(range.fork());
            }
        }
        if (!cold.isEmpty()) {
            store.drain();
            cold.forEach(fork -> fork.segments.direct().setInUse(true));
        }
        return cold;
    }

    void end(List<Fork> forks) {
        if (!forks.isEmpty()) {
            // If this throws, the store has failed and writes no more, so the forks may stay as they are.
            store.drain();
            forks.forEach(fork -> fork.segments.direct().setInUse(false));
        }
    }

    private boolean isWorthIt(ScanRange range) {
        DirectFiles files = range.fork().segments.direct();
        return range.end() - range.start() >= MIN_BLOCKS
                && range.fork().type() == ForkType.MAIN
                && !range.fork().prefersCache()
                && store.options().ioConcurrency() > 1
                && store.options().ioCombineBlocks() >= ScanOptions.RUN_BLOCKS
                && !Boolean.FALSE.equals(quickDevice)
                && files.areCold(range.start(), range.end() - 1)
                && hasQuickDevice(range);
    }

    /** Found out once, at the start of the job, before its own writes keep the device busy. */
    private synchronized boolean hasQuickDevice(ScanRange range) {
        if (quickDevice == null) {
            RunBuffer buffer = RunBuffer.take();
            try {
                quickDevice = probe(range, buffer.slots(0, ScanOptions.RUN_BLOCKS));
            } finally {
                buffer.giveBack();
            }
        }
        return quickDevice;
    }

    private static boolean probe(ScanRange range, MemorySegment memory) {
        for (int probe = 0; probe < PROBES; probe++) {
            int block = range.start() + probe * ScanOptions.RUN_BLOCKS;
            if (range.fork().segments.direct().timeRead(block, memory) < QUICK_NANOS) {
                return true;
            }
        }
        return false;
    }
}
