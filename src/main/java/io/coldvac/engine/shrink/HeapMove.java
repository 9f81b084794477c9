package io.coldvac.engine.shrink;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.relation.DirtyFiles;
import io.coldvac.engine.relation.Segments;
import io.coldvac.engine.work.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Moves a heap's rows, in steps that can each be repeated. Between the pages that are done and the first source that is
 * still needed lies a gap that holds nothing of value. A step fills it in place, and so opens a wider one. While the gap
 * is narrow, a step overwrites its own sources, and its pages go to the stage first.
 */
final class HeapMove {
    /** Destination pages that a worker claims at once. The read-ahead of each is partly wasted. */
    private static final int CLAIM_BLOCKS = 8 * RunBuffer.BLOCKS;

    /** A direct step takes half the syncs and half the writes of a staged one, so it pays at a part of the length. */
    private static final int STAGE_TO_GAP = 4;

    private interface Outlet {
        void write(int block, MemorySegment pages);
    }

    private final Site site;
    private final Intent intent;
    private final IntentFile file;
    private final RowMap map;
    private final Fork sources;
    private final Segments target;
    private final DirtyFiles dirty;
    private final Queue<PageFiller> idle = new ConcurrentLinkedQueue<>();
    private final int maxHelpers;
    private final ShrinkProgress progress;

    private HeapMove(
            Site site,
            Intent intent,
            IntentFile file,
            Fork sources,
            Segments target,
            int maxHelpers,
            ShrinkProgress progress) {
        this.site = site;
        this.intent = intent;
        this.file = file;
        this.map = intent.map();
        this.sources = sources;
        this.target = target;
        this.dirty = new DirtyFiles(site.storage(), site.control().io());
        this.maxHelpers = maxHelpers;
        this.progress = progress;
    }

    /** Goes on from where the file says, until every destination page is durable. */
    static void finish(Site site, Intent intent, IntentFile file, int maxHelpers, ShrinkProgress progress) {
        if (file.moved() == intent.map().newBlocks()) {
            return;
        }
        Segments target = new Segments(
                site.storage(),
                site.controlFile(),
                intent.heap(),
                ForkType.MAIN,
                true,
                site.control().io());
        try (PageStore store = site.reader();
                Fork sources = store.open(intent.heap(), ForkType.MAIN)) {
            if (target.measure(true) != intent.map().oldBlocks()) {
                throw sources.damage(
                        ErrorCode.CORRUPT_FILE,
                        sources.blocks(),
                        "the table's length has changed since the shrink was planned");
            }
            new HeapMove(site, intent, file, sources, target, maxHelpers, progress).run();
        } finally {
            target.close();
        }
    }

    private void run() {
        while (file.moved() < map.newBlocks()) {
            int start = file.moved();
            if (file.staged() > 0) {
                placeStage(start, file.staged());
                endStep(start + file.staged());
            } else if (isGapWideAt(start)) {
                int end = Math.min(map.newBlocks(), map.firstSource(start));
                fill(start, end, this::place);
                endStep(end);
            } else {
                int stage = blocksToStage(start);
                fill(start, start + stage, (block, pages) -> file.writeStage(block - start, pages));
                file.syncStage();
                file.record(start, stage);
            }
        }
    }

    private boolean isGapWideAt(int block) {
        int end = map.firstSource(block);
        return end >= map.newBlocks() || (end - block) * (long) STAGE_TO_GAP >= intent.stageBlocks();
    }

    /** Staged pages are written twice, so a step takes no more than open a wide gap, unless it can finish the table. */
    private int blocksToStage(int start) {
        int left = map.newBlocks() - start;
        if (left <= intent.stageBlocks()) {
            return left;
        }
        int blocks = RunBuffer.BLOCKS;
        while (blocks < intent.stageBlocks() && !isGapWideAt(start + blocks)) {
            blocks += RunBuffer.BLOCKS;
        }
        return Math.min(blocks, intent.stageBlocks());
    }

    private void endStep(int end) {
        dirty.sync();
        file.record(end, 0);
    }

    private void fill(int start, int end, Outlet outlet) {
        Workers.run(site.control(), maxHelpers, Math.ceilDiv(end - start, CLAIM_BLOCKS), claim -> {
            int first = start + claim * CLAIM_BLOCKS;
            fillClaim(first, first + Math.min(CLAIM_BLOCKS, end - first), outlet);
        });
    }

    private void fillClaim(int start, int end, Outlet outlet) {
        RunBuffer run = RunBuffer.take();
        PageFiller filler =
                Objects.requireNonNullElseGet(idle.poll(), () -> new PageFiller(intent, sources, site.control()));
        try {
            filler.seek(start);
            for (int first = start; first < end; first += RunBuffer.BLOCKS) {
                int count = Math.min(RunBuffer.BLOCKS, end - first);
                for (int slot = 0; slot < count; slot++) {
                    Page page = run.page(slot);
                    filler.fill(page);
                    if (site.controlFile().hasChecksums()) {
                        page.setChecksum(PageChecksum.compute(page, first + slot));
                    }
                }
                outlet.write(first, run.slots(0, count));
                site.control().charge(0, count);
                progress.moved(map.firstSource(first + count) - map.firstSource(first));
            }
            idle.add(filler);
        } finally {
            run.giveBack();
        }
    }

    private void placeStage(int start, int blocks) {
        Workers.run(site.control(), maxHelpers, Math.ceilDiv(blocks, RunBuffer.BLOCKS), number -> {
            int slot = number * RunBuffer.BLOCKS;
            RunBuffer run = RunBuffer.take();
            try {
                MemorySegment pages = run.slots(0, Math.min(RunBuffer.BLOCKS, blocks - slot));
                file.readStage(slot, pages);
                place(start + slot, pages);
            } finally {
                run.giveBack();
            }
        });
    }

    private void place(int block, MemorySegment pages) {
        site.control().guardWrite();
        target.write(block, pages);
        dirty.add(target, block, block + (int) (pages.byteSize() / Page.BYTES) - 1, pages.byteSize());
    }
}
