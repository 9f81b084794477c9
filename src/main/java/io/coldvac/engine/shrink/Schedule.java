package io.coldvac.engine.shrink;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.log.RunBuffer;
import io.coldvac.engine.shrink.plan.RowMap;
import io.coldvac.engine.shrink.plan.ShrinkPlan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One way to carry a plan out. Speed costs room.
 *
 * @param indexOrder the numbers of the indexes, in the order in which they start
 */
record Schedule(int stageBlocks, boolean sideBySide, List<Integer> indexOrder) {
    /** Smaller steps would spend their time in fsync. */
    private static final int LEAST_STAGE_BLOCKS = RunBuffer.BLOCKS;

    private static final int MOST_STAGE_BLOCKS = 4096;
    private static final int BUFFER_BYTES_PER_STAGE_BYTE = 4;

    /** The intent but for its map, and the heap's two maps but for their share of the next. */
    private static final long FIXED_BYTES = 16L * Page.BYTES;

    private static final int BLOCKS_PER_MAP_PAGE = 3000;

    static int stageBlocks(long bufferBytes) {
        return Math.clamp(bufferBytes / BUFFER_BYTES_PER_STAGE_BYTE / Page.BYTES, 1, MOST_STAGE_BLOCKS);
    }

    /** The quickest first. */
    static List<Schedule> candidates(ShrinkPlan plan, int stage) {
        List<Integer> smallestFirst = IntStream.range(0, plan.indexes().size())
                .boxed()
                .sorted(Comparator.comparingInt(
                        number -> plan.indexes().get(number).stats().blocks()))
                .toList();
        return List.of(
                new Schedule(stage, true, smallestFirst.reversed()),
                new Schedule(stage, false, smallestFirst),
                new Schedule(Math.min(stage, LEAST_STAGE_BLOCKS), false, smallestFirst));
    }

    /** What happens to the disks, in order. */
    List<Room.Change> changes(ShrinkPlan plan, Path dataDirectory) {
        List<Room.Change> changes = new ArrayList<>(heapChanges(plan.table, plan.map, stageBlocks, dataDirectory));
        for (int number : indexOrder) {
            ShrinkPlan.IndexSize size = plan.indexes().get(number);
            Path directory = size.index().file().directory();
            changes.add(new Room.Change(directory, bytes(size.stats().blocks())));
            if (!sideBySide) {
                changes.add(new Room.Change(directory, -bytes(size.oldBlocks())));
            }
        }
        changes.add(new Room.Change(dataDirectory, -FIXED_BYTES - plan.mapBytes()));
        return changes;
    }

    /** The changes up to where the heap is cut. */
    static List<Room.Change> heapChanges(Table table, RowMap map, int stageBlocks, Path dataDirectory) {
        long stage = bytes(Math.min(stageBlocks, map.newBlocks()));
        Path heap = table.file().directory();
        return List.of(
                new Room.Change(dataDirectory, FIXED_BYTES + map.bytes() + stage),
                new Room.Change(dataDirectory, -stage),
                new Room.Change(heap, -bytes(map.oldBlocks() - map.newBlocks())),
                new Room.Change(heap, FIXED_BYTES + bytes(map.newBlocks() / BLOCKS_PER_MAP_PAGE)));
    }

    private static long bytes(int blocks) {
        return (long) blocks * Page.BYTES;
    }
}
