package io.coldvac.engine.shrink.rewrite;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.maps.FreeSpaceMap;
import io.coldvac.engine.maps.VisibilityMap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.relation.Redo;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.relation.Segments;
import io.coldvac.engine.shrink.plan.RowMap;
import io.coldvac.engine.shrink.plan.ShrinkProgress;
import io.coldvac.engine.work.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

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
    private final int maxHelpers;
    private final ShrinkProgress progress;

    /** What the intent is to say once the step at hand is durable. */
    private int moved;

    private int staged;

    HeapMove(Site site, Intent intent, IntentFile file, int maxHelpers, ShrinkProgress progress) {
        this.site = site;
        this.intent = intent;
        this.file = file;
        this.map = intent.map();
        this.maxHelpers = maxHelpers;
        this.progress = progress;
    }

    boolean isDone() {
        return file.moved() == map.newBlocks();
    }

    /** Writes the pages of the next step, from where the intent says. */
    void writeStep() {
        Segments target = new Segments(
                site.storage(),
                site.controlFile(),
                intent.heap(),
                ForkType.MAIN,
                true,
                site.control().io());
        try (PageStore store = site.reader();
                Fork sources = store.open(intent.heap(), ForkType.MAIN)) {
            if (target.measure(true) != map.oldBlocks()) {
                throw sources.damage(
                        ErrorCode.CORRUPT_FILE,
                        sources.blocks(),
                        "the table's length has changed since the shrink was planned");
            }
            writeStep(sources, (block, pages) -> place(target, block, pages));
        } finally {
            target.close();
        }
    }

    private void writeStep(Fork sources, Outlet heap) {
        int start = file.moved();
        staged = 0;
        if (file.staged() > 0) {
            moved = start + file.staged();
            placeStage(start, file.staged(), heap);
        } else if (isGapWideAt(start)) {
            moved = Math.min(map.newBlocks(), map.firstSource(start));
            fill(sources, start, moved, heap);
        } else {
            moved = start;
            staged = blocksToStage(start);
            fill(sources, start, start + staged, (block, pages) -> file.writeStage(block - start, pages));
        }
    }

    /** For when the step's pages are durable. The next step must wait until this is too. */
    void recordStep() {
        file.record(moved, staged);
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

    private void fill(Fork sources, int start, int end, Outlet outlet) {
        Queue<PageFiller> idle = new ConcurrentLinkedQueue<>();
        Workers.run(site.control(), maxHelpers, Math.ceilDiv(end - start, CLAIM_BLOCKS), claim -> {
            int first = start + claim * CLAIM_BLOCKS;
            PageFiller filler =
                    Objects.requireNonNullElseGet(idle.poll(), () -> new PageFiller(intent, sources, site.control()));
            fillClaim(filler, first, first + Math.min(CLAIM_BLOCKS, end - first), outlet);
            idle.add(filler);
        });
    }

    private void fillClaim(PageFiller filler, int start, int end, Outlet outlet) {
        RunBuffer run = RunBuffer.take();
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
        } finally {
            run.giveBack();
        }
    }

    private void placeStage(int start, int blocks, Outlet heap) {
        Workers.run(site.control(), maxHelpers, Math.ceilDiv(blocks, RunBuffer.BLOCKS), number -> {
            int slot = number * RunBuffer.BLOCKS;
            RunBuffer run = RunBuffer.take();
            try {
                MemorySegment pages = run.slots(0, Math.min(RunBuffer.BLOCKS, blocks - slot));
                file.readStage(slot, pages);
                heap.write(start + slot, pages);
            } finally {
                run.giveBack();
            }
        });
    }

    private void place(Segments target, int block, MemorySegment pages) {
        site.control().guardWrite();
        target.write(block, pages);
        int count = (int) (pages.byteSize() / Page.BYTES);
        int last = target.segmentOf(block + count - 1);
        for (int segment = target.segmentOf(block); segment <= last; segment++) {
            site.barrier().written(intent.heap().segmentPath(ForkType.MAIN, segment), pages.byteSize());
        }
    }

    /** Cuts the heap behind its moved rows, and writes its maps. */
    void cut() {
        file.dropStage();
        RelationFile heap = intent.heap();
        int blocks = map.newBlocks();
        site.control().guardWrite();
        try (Redo redo = new Redo(site.storage(), site.controlFile(), site.layout()::path)) {
            redo.truncate(heap.locator(), ForkType.MAIN, blocks);
        }
        IntStream.iterate(blocks / site.controlFile().segmentBlocks(), segment -> segment + 1)
                .mapToObj(segment -> heap.segmentPath(ForkType.MAIN, segment))
                .takeWhile(site::exists)
                .forEach(segment -> site.barrier().written(segment, 0));
        byte[] marks = new byte[blocks];
        Arrays.fill(marks, (byte) (VisibilityMap.ALL_VISIBLE | VisibilityMap.ALL_FROZEN));
        VisibilityMap.write(new NewMap(site, heap, ForkType.VISIBILITY_MAP, intent.lsn()), marks, blocks);
        FreeSpaceMap.write(new NewMap(site, heap, ForkType.FREE_SPACE_MAP, intent.lsn()), map.freeSpace(), blocks);
        site.barrier().changed(heap.directory());
    }
}
