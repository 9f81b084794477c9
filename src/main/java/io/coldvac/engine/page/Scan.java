package io.coldvac.engine.page;

import io.coldvac.engine.log.Batch;
import io.coldvac.engine.work.Background;
import io.coldvac.engine.work.Crew;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One parallel pass over some ranges. Their runs are numbered in one sequence, and workers claim chunks of it. The
 * only things that workers share are touched once for each run.
 */
final class Scan {

    /** Larger chunks gain nothing and leave workers idle at the end. */
    private static final int MAX_DEFAULT_CHUNK_RUNS = 16;

    private static final int CHUNKS_PER_WORKER = 4;

    /** With fewer runs, a serial pass has too little I/O to be worth handing to another thread. */
    private static final int MIN_RUNS_TO_OFFLOAD = 16;

    final PageStore store;
    final List<ScanRange> ranges;
    final Crew crew;

    /** Whether this pass is serial although the job has a core to spare, which can then do its I/O. */
    final boolean offload;

    /** Whether reads go round the system's cache, so that nothing reads ahead unless the workers do. */
    final boolean direct;

    final Background spareThread;

    /** For each range. A run is read before this scan changes it, so its read need not wait for the scan's batches. */
    final long[] sequencesAtStart;

    private final int[] firstRuns;
    /** 0 lets chunks shrink towards the end: long ones keep reads in sequence, and short ones share out the rest. */
    private final int chunkRuns;

    private final int shares;
    private final int maxHelpers;
    private final AtomicInteger nextRun = new AtomicInteger();
    private final Map<Integer, ScanWorker> workers = new ConcurrentHashMap<>();

    Scan(PageStore store, List<ScanRange> ranges, int helperLimit) {
        this.store = store;
        this.ranges = new ArrayList<>(ranges);
        this.ranges.removeIf(range -> range.end() <= range.start());
        this.firstRuns = new int[this.ranges.size() + 1];
        this.sequencesAtStart = new long[this.ranges.size()];
        long blocks = 0;
        boolean anyDirect = false;
        for (int i = 0; i < this.ranges.size(); i++) {
            ScanRange range = this.ranges.get(i);
            firstRuns[i + 1] = firstRuns[i] + Fork.runsOf(range.end() - range.start());
            sequencesAtStart[i] = range.fork().lastSequence();
            blocks += range.end() - range.start();
            anyDirect |= range.fork().segments.direct().isInUse();
        }
        this.chunkRuns = Fork.runsOf(store.options().chunkBlocks());
        this.shares = CHUNKS_PER_WORKER * Math.min(store.control().workerLimit(), Math.max(1, runs()));
        this.maxHelpers =
                Math.min(Math.min(PageStore.usefulHelpers(blocks), helperLimit), Math.max(0, chunksFrom(0) - 1));
        this.direct = anyDirect;
        this.offload = maxHelpers == 0
                && !direct
                && runs() >= MIN_RUNS_TO_OFFLOAD
                && store.control().hasIdleWorker();
        this.spareThread = store.sink().spareThread();
        this.crew = new Crew(store.control(), maxHelpers, this::work);
    }

    /** The most that are left. */
    private int chunksFrom(int run) {
        return Math.ceilDiv(runs() - run, Math.max(1, chunkRuns));
    }

    int runs() {
        return firstRuns[ranges.size()];
    }

    int run() {
        int launched = crew.run();
        store.sink().flush(offload);
        workers.values().forEach(ScanWorker::finish);
        store.control().checkCancelled();
        return launched;
    }

    private void work(int member) {
        workers.computeIfAbsent(member, _ -> new ScanWorker(this, member)).work();
    }

    /** The first run of a fresh chunk, or {@link #runs()} if none is left. */
    int claimChunk() {
        int first = nextRun.getAndUpdate(next -> chunkEnd(next));
        crew.recruit(chunksFrom(chunkEnd(first)));
        return first;
    }

    int chunkEnd(int first) {
        int length = chunkRuns > 0 ? chunkRuns : Math.clamp((runs() - first) / shares, 1, MAX_DEFAULT_CHUNK_RUNS);
        return (int) Math.min(runs(), (long) first + length);
    }

    int rangeOf(int run) {
        int found = Arrays.binarySearch(firstRuns, run);
        return found >= 0 ? found : -found - 2;
    }

    int firstBlockOf(int range, int run) {
        return ranges.get(range).start() + (run - firstRuns[range]) * ScanOptions.RUN_BLOCKS;
    }

    /** Each worker's share of the reads that may be in flight. */
    int maxReadAhead() {
        int limit = store.options().ioConcurrency();
        return limit <= 1
                ? 0
                : Math.max(1, limit / Math.min(maxHelpers + 1, store.control().workerLimit()));
    }

    void commit(Batch batch) {
        store.sink().enqueue(batch);
        store.sink().flush(offload);
    }
}
