package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.heap.DeadItems;
import io.coldvac.engine.heap.Heap;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.maps.FreeSpaceMap;
import io.coldvac.engine.maps.MapFork;
import io.coldvac.engine.maps.VisibilityMap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes one table through its phases. */
final class TableVacuum {
    /** Begins the reason for keeping dead items while an index that coldvac cannot read may point at them. */
    static final String UNKNOWN_INDEX = "coldvac does not know the access method of ";

    /** VACUUM truncates only if this many pages, or this share of the table, would go. */
    private static final int TRUNCATE_MIN_BLOCKS = 1000;

    private static final int TRUNCATE_SHARE_DIVISOR = 16;

    private final JobScope job;
    private final Table table;
    private final OpenForks forks;
    private final TableTracker tracker;
    private final Consumer<String> warnings;
    private final TablePlan plan;
    private final Fork fork;
    private final MapFork visibilityMap;
    private final MapFork freeSpaceMap;
    private final byte[] marks;
    private final byte[] freeSpace;
    private final Heap heap;
    private final IndexSet indexes;
    private final HeapPasses passes;

    /** Why the indexes will not be vacuumed, if that is clear from the start. */
    private final @Nullable String skipReason;

    /** The counts of the visibility map in its file. */
    private int storedAllVisible;

    private int storedAllFrozen;

    /** Opens and checks all files that will be needed. Nothing is written yet. */
    TableVacuum(JobScope job, Table table, OpenForks forks, TableTracker tracker, Consumer<String> warnings) {
        this.job = job;
        this.table = table;
        this.forks = forks;
        this.tracker = tracker;
        this.warnings = warnings;
        this.plan = TablePlan.of(job.cluster(), table, job.options());
        this.fork = forks.openHeap(table, job.cluster().control());
        this.visibilityMap = new MapFork(job.store(), forks.open(table.file(), ForkType.VISIBILITY_MAP), warnings);
        this.freeSpaceMap = new MapFork(job.store(), forks.open(table.file(), ForkType.FREE_SPACE_MAP), warnings);
        this.indexes = new IndexSet(job, table.indexes(), tracker, plan.maxHelpers());
        this.skipReason = skipReason();
        if (skipReason == null) {
            indexes.open(forks, plan.cutoffs().horizonXid(), warnings);
            indexes.countSummaries(forks, fork.blocks());
        }
        this.marks = VisibilityMap.read(visibilityMap, fork.blocks());
        this.freeSpace = FreeSpaceMap.read(freeSpaceMap, fork.blocks());
        this.heap = new Heap(fork, plan.cutoffs(), job.cluster().transactions(), marks, freeSpace);
        this.passes = new HeapPasses(job, plan, heap, indexes, tracker);
        tracker.describe(plan.mode(), fork.blocks(), HeapPasses.storeLimit(job.options()), indexes.forks());
    }

    private @Nullable String skipReason() {
        if (table.indexes().isEmpty()) {
            return null;
        }
        if (plan.failsafe()) {
            return "the wraparound failsafe is in force";
        }
        if (plan.indexCleanup() == IndexCleanup.OFF) {
            return "index cleanup is off";
        }
        return IndexMethods.unknownOf(job.store(), table)
                .map(UNKNOWN_INDEX::concat)
                .orElse(null);
    }

    boolean isFailsafe() {
        return plan.failsafe();
    }

    /** Changes the table's own files, and nothing else. */
    TableFacts run() {
        announce();
        countStoredMarks(heap.blocks());
        // A vacuum or shrink that was cut off can leave the map or the file's length ahead of pg_class, whose figures
        // then say nothing of the skipped pages.
        boolean staleCounts = storedAllVisible > table.allVisiblePages() || heap.blocks() < table.pages();
        OptionalDouble skippedTuples = OptionalDouble.empty();
        try {
            removeDeadItems();
            if (staleCounts && heap.scannedBlocks() < heap.blocks()) {
                skippedTuples = OptionalDouble.of(heap.sampleSkippedTuples(job.store()));
            }
            tracker.enter(Phase.CLEANING_UP_INDEXES);
            indexes.cleanUp(() -> job.request().tidStore().create(0));
            tracker.enter(Phase.TRUNCATING_HEAP);
            int blocks = blocksToKeep();
            tracker.enter(Phase.FINAL_CLEANUP);
            // The maps go first: bits left past the end would cover whatever the table later grows into.
            writeMaps(blocks);
            job.store().truncate(fork, blocks);
        } catch (ColdvacException e) {
            // Cancelling commits every page that was visited. After a failure, the maps could be ahead of the heap.
            if (e.code() == ErrorCode.CANCELLED) {
                writeMaps(fork.blocks());
            }
            throw e;
        } finally {
            forks.endTable(table);
        }
        if (heap.totals().pagesWronglyVisible > 0) {
            warn(
                    heap.totals().pagesWronglyVisible
                            + " pages were wrongly marked all-visible, which is now mended. Run a job with disablePageSkipping to check the rest.");
        }
        return outcome().finished(indexes, skippedTuples, skipsUnknownIndex());
    }

    /** After {@link #run} has thrown: what it did until then, unless that was nothing. */
    Optional<TableFacts> workSoFar() {
        return heap.totals().pagesChanged > 0 || indexes.wereScanned()
                ? Optional.of(outcome().unfinished(indexes, storedAllVisible, storedAllFrozen))
                : Optional.empty();
    }

    private TableOutcome outcome() {
        String reason = skipReason != null ? skipReason : passes.bypassReason();
        return new TableOutcome(table, plan, heap, fork.blocks(), freeSpace, passes, tracker, reason);
    }

    private boolean skipsUnknownIndex() {
        return !plan.failsafe() && plan.indexCleanup() != IndexCleanup.OFF && skipReason != null;
    }

    private void announce() {
        if (skipsUnknownIndex()) {
            warn(
                    skipReason
                            + ". The table is pruned and frozen, but keeps its LP_DEAD items until PostgreSQL's own VACUUM runs.");
        }
    }

    private void warn(String text) {
        warnings.accept(table.file().name() + ": " + text);
    }

    private void removeDeadItems() {
        if (!job.options().disablePageSkipping()) {
            heap.allowSkipping(plan.aggressive());
        }
        if (table.indexes().isEmpty()) {
            passes.scanOnce(DeadItems.FREE);
        } else if (skipReason != null) {
            passes.scanOnce(DeadItems.KEEP);
        } else {
            passes.scanInRounds();
        }
    }

    private int blocksToKeep() {
        int freeable = heap.blocks() - heap.knownUsedBlocks();
        boolean worthIt =
                freeable > 0 && freeable >= Math.min(TRUNCATE_MIN_BLOCKS, heap.blocks() / TRUNCATE_SHARE_DIVISOR);
        return (plan.truncate() && worthIt) ? heap.usedBlocks(job.store()) : heap.blocks();
    }

    private void writeMaps(int blocks) {
        VisibilityMap.write(visibilityMap, marks, blocks);
        countStoredMarks(blocks);
        FreeSpaceMap.write(freeSpaceMap, freeSpace, blocks);
    }

    private void countStoredMarks(int blocks) {
        storedAllVisible = heap.countMarked(blocks, VisibilityMap.ALL_VISIBLE);
        storedAllFrozen = heap.countMarked(blocks, VisibilityMap.ALL_FROZEN);
    }
}
