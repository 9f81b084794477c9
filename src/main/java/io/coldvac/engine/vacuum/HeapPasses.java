package io.coldvac.engine.vacuum;

import io.coldvac.engine.heap.DeadItems;
import io.coldvac.engine.heap.Heap;
import io.coldvac.engine.heap.Round;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanRange;
import io.coldvac.engine.tid.DeadTidStore;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The scan of one heap, and the rounds of index vacuum and heap vacuum that it brings about.
 *
 * <p>The dead-TID store is the only memory that grows with the dead items. The scan goes in waves, each no longer than
 * the store could take if every item were dead, and a round runs when little room is left. Where a round ends thus
 * depends on the data alone, never on the workers' timing.
 */
final class HeapPasses {
    /** VACUUM's own thresholds for leaving the indexes alone. */
    static final double BYPASS_PAGE_SHARE = 0.02;

    private static final long BYPASS_STORE_BYTES = 32L << 20;

    /** The store counts as full when the next wave would be shorter than the first by this factor. */
    private static final int SHORTEST_WAVE_DIVISOR = 8;

    /** After this many blocks of index, a sync between rounds is cheaper than journalling whole pages in the next. */
    private static final int SETTLE_INDEX_BLOCKS = 1024;

    private final JobScope job;
    private final TablePlan plan;
    private final Heap heap;
    private final IndexSet indexes;
    private final TableTracker tracker;
    private int workersPlanned;
    private int workersLaunched;
    private long maxStoreBytes;
    private @Nullable String bypassReason;

    HeapPasses(JobScope job, TablePlan plan, Heap heap, IndexSet indexes, TableTracker tracker) {
        this.job = job;
        this.plan = plan;
        this.heap = heap;
        this.indexes = indexes;
        this.tracker = tracker;
    }

    /** The store is on the Java heap, which must keep room for everything else. */
    static long storeLimit(VacuumOptions options) {
        return Math.min(options.maintenanceWorkMemBytes(), Runtime.getRuntime().maxMemory() / 3);
    }

    /** For a table whose indexes are absent, or stay as they are. */
    void scanOnce(DeadItems fate) {
        tracker.enter(Phase.SCANNING_HEAP);
        run(heap.scanOnce(fate, tracker::scanned), plan.maxHelpers());
    }

    void scanInRounds() {
        for (int start = 0; start < heap.blocks(); ) {
            Round round = new Round(job.request().tidStore().create(heap.blocks()), start);
            tracker.beginRound(round);
            tracker.enter(Phase.SCANNING_HEAP);
            int end = fill(round);
            maxStoreBytes = Math.max(maxStoreBytes, round.store().bytes());
            if (round.items() == 0) {
                tracker.vacuumed(end - start);
            } else if (mayBypass(round, end)) {
                bypassReason = "only " + round.pages() + " of " + heap.blocks()
                        + " pages have dead items, which is under 2%; indexCleanup \"on\" vacuums them all the same";
                vacuumHeap(round, end, DeadItems.KEEP);
            } else {
                vacuumIndexes(round);
                // Indexes first. A freed slot can be given to a new row, and an index entry that outlived the old row
                // would then return the new one under the wrong key. The log keeps this order through a crash.
                vacuumHeap(round, end, DeadItems.FREE);
            }
            start = end;
        }
    }

    /** Scans until the store is full or the heap ends, and returns the next block. */
    private int fill(Round round) {
        long limit = storeLimit(job.options());
        int groupBytes = round.store().maxBytesPerGroup();
        long firstWave = Math.max(1, limit / groupBytes);
        int end = round.firstBlock();
        for (long groups = firstWave;
                end < heap.blocks() && groups >= Math.max(1, firstWave / SHORTEST_WAVE_DIVISOR); ) {
            int start = end;
            end = (int) Math.min(heap.blocks(), start + groups * DeadTidStore.GROUP_BLOCKS);
            run(heap.scan(start, end, round, tracker::scanned), plan.maxHelpers());
            groups = (limit - round.store().bytes()) / groupBytes;
        }
        return end;
    }

    private boolean mayBypass(Round round, int end) {
        return plan.indexCleanup() == IndexCleanup.AUTO
                && round.firstBlock() == 0
                && end == heap.blocks()
                && round.pages() < (long) (heap.blocks() * BYPASS_PAGE_SHARE)
                && round.store().bytes() < BYPASS_STORE_BYTES;
    }

    private void vacuumIndexes(Round round) {
        tracker.enter(Phase.VACUUMING_INDEXES);
        if (tracker.indexRounds() > 0 && indexes.blocks() >= SETTLE_INDEX_BLOCKS) {
            job.store().settle();
        }
        planWorkers(indexes.blocks(), plan.maxHelpers());
        workersLaunched = Math.max(workersLaunched, indexes.vacuum(round.store()));
        tracker.countIndexRound();
    }

    private void vacuumHeap(Round round, int end, DeadItems fate) {
        tracker.enter(Phase.VACUUMING_HEAP);
        run(
                heap.vacuum(round, end, fate, tracker::vacuumed),
                Math.min(plan.maxHelpers(), job.options().heapVacuumWorkers()));
    }

    private void run(ScanRange range, int maxHelpers) {
        planWorkers(range.end() - range.start(), maxHelpers);
        workersLaunched = Math.max(workersLaunched, job.store().scan(List.of(range), maxHelpers));
    }

    private void planWorkers(long blocks, int maxHelpers) {
        int allowed = Objects.requireNonNullElse(
                job.options().parallel(), job.control().workerLimit() - 1);
        workersPlanned =
                Math.max(workersPlanned, Math.min(Math.min(allowed, maxHelpers), PageStore.usefulHelpers(blocks)));
    }

    /** The job's limit may have risen while a phase ran. */
    int workersPlanned() {
        return Math.max(workersPlanned, workersLaunched);
    }

    int workersLaunched() {
        return workersLaunched;
    }

    long maxStoreBytes() {
        return maxStoreBytes;
    }

    @Nullable
    String bypassReason() {
        return bypassReason;
    }
}
