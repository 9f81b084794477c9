package io.coldvac.engine.shrink.rewrite;

import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.shrink.plan.ShrinkProgress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One table on its way from the intent to the end. Every step can be repeated, so the job and recovery take the same
 * ones. Several tables can take them together.
 */
public final class TableRewrite {
    private final Intent intent;
    private final IntentFile file;
    private final ShrinkProgress progress;
    private final HeapMove heap;
    private final List<IndexSwap> indexes;

    /** {@code indexOrder} holds the indexes' numbers, and {@code written} the figures of those with new files already. */
    public TableRewrite(
            Site site,
            Intent intent,
            IntentFile file,
            List<Integer> indexOrder,
            Map<Integer, RewriteStats> written,
            int maxHelpers,
            ShrinkProgress progress) {
        this.intent = intent;
        this.file = file;
        this.progress = progress;
        this.heap = new HeapMove(site, intent, file, maxHelpers, progress);
        this.indexes = indexOrder.stream()
                .map(number -> new IndexSwap(
                        site,
                        intent,
                        intent.indexes().get(number),
                        written.get(number),
                        blocks -> progress.indexed(number, blocks)))
                .toList();
    }

    /** Puts the intents in force. There is no way back from here. */
    public static void begin(Site site, List<TableRewrite> tables) {
        site.step(tables, Integer.MAX_VALUE, table -> table.file.writeDraft(table.intent));
        site.step(tables, 0, table -> table.file.record(0, 0));
    }

    public static void finishHeaps(Site site, List<TableRewrite> tables) {
        tables.forEach(table -> table.progress.enter(ShrinkProgress.Step.MOVING_ROWS));
        List<HeapMove> heaps = tables.stream().map(table -> table.heap).toList();
        List<HeapMove> moving = new ArrayList<>(heaps);
        for (moving.removeIf(HeapMove::isDone); !moving.isEmpty(); moving.removeIf(HeapMove::isDone)) {
            site.step(moving, Integer.MAX_VALUE, HeapMove::writeStep);
            site.step(moving, 0, HeapMove::recordStep);
        }
        site.step(heaps, Integer.MAX_VALUE, HeapMove::cut);
    }

    /** Then retires the intents. Unless they go side by side, an index gives its room back before the next takes any. */
    public static void finishIndexes(Site site, List<TableRewrite> tables, boolean sideBySide, int maxHelpers) {
        tables.forEach(table -> table.progress.enter(ShrinkProgress.Step.REWRITING_INDEXES));
        List<IndexSwap> all =
                tables.stream().flatMap(table -> table.indexes.stream()).toList();
        for (List<IndexSwap> together :
                sideBySide ? List.of(all) : all.stream().map(List::of).toList()) {
            List<IndexSwap> unmarked =
                    together.stream().filter(index -> !index.isMarked()).toList();
            site.step(unmarked, maxHelpers, IndexSwap::write);
            site.step(unmarked, 0, IndexSwap::mark);
            site.step(together, maxHelpers, IndexSwap::rename);
        }
        tables.forEach(table -> table.file.delete());
    }
}
