package io.coldvac.engine.shrink;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.maps.FreeSpaceMap;
import io.coldvac.engine.maps.VisibilityMap;
import io.coldvac.engine.relation.Redo;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.work.Workers;
import java.util.Arrays;
import java.util.List;

/** Carries an intent to its end. Every step can be repeated, so the job and recovery take the same ones. */
final class TableRewrite {
    private final Site site;
    private final Intent intent;
    private final IntentFile file;
    private final ShrinkProgress progress;

    TableRewrite(Site site, Intent intent, IntentFile file, ShrinkProgress progress) {
        this.site = site;
        this.intent = intent;
        this.file = file;
        this.progress = progress;
    }

    void finishHeap(int maxHelpers) {
        progress.enter(ShrinkProgress.Step.MOVING_ROWS);
        HeapMove.finish(site, intent, file, maxHelpers, progress);
        file.dropStage();
        RelationFile heap = intent.heap();
        int blocks = intent.map().newBlocks();
        site.control().guardWrite();
        try (Redo redo = new Redo(site.storage(), site.controlFile(), site.layout()::path)) {
            redo.truncate(heap.locator(), ForkType.MAIN, blocks);
            redo.sync();
        }
        byte[] marks = new byte[blocks];
        Arrays.fill(marks, (byte) (VisibilityMap.ALL_VISIBLE | VisibilityMap.ALL_FROZEN));
        VisibilityMap.write(new NewMap(site, heap, ForkType.VISIBILITY_MAP, intent.lsn()), marks, blocks);
        FreeSpaceMap.write(
                new NewMap(site, heap, ForkType.FREE_SPACE_MAP, intent.lsn()),
                intent.map().freeSpace(),
                blocks);
        site.syncDirectory(requireNonNull(heap.path().getParent()));
    }

    /** Starts the indexes in {@code order}, which holds their numbers, and then retires the intent. */
    void finishIndexes(List<Integer> order, int maxHelpers) {
        progress.enter(ShrinkProgress.Step.REWRITING_INDEXES);
        Workers.run(site.control(), maxHelpers, order.size(), turn -> {
            int number = order.get(turn);
            new IndexSwap(site, intent, intent.indexes().get(number))
                    .finish(blocks -> progress.indexed(number, blocks));
        });
        file.delete();
    }
}
