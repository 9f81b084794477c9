package io.coldvac.engine.shrink;

import io.coldvac.engine.custody.RollForward;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.work.WorkControl;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Finishes the tables that a job had begun to shrink. The disk may be full, so it goes the way that needs least room. */
public final class ShrinkRecovery implements RollForward {
    @Override
    public ControlFile finish(Storage storage, ClusterLocation location, Fence fence, ControlFile control) {
        ClusterLayout layout = ClusterLayout.resolve(storage, location, control.version());
        Site site = new Site(storage, layout, control, ScanOptions.DEFAULT, new WorkControl());
        if (IntentFile.list(site).isEmpty()) {
            return control;
        }
        // What the dead job recorded last may not be durable yet, and is about to be acted on.
        site.syncDirectory(site.workDirectory());
        // What gives room back comes first, for all tables.
        forEachIntent(
                site,
                (intent, _) ->
                        intent.indexes().forEach(index -> new IndexSwap(site, intent, index).discardUnfinished()));
        forEachIntent(site, (_, rewrite) -> rewrite.finishHeap(Integer.MAX_VALUE));
        forEachIntent(site, (intent, rewrite) -> rewrite.finishIndexes(smallestFirst(storage, intent), 0));
        return control;
    }

    private static void forEachIntent(Site site, BiConsumer<Intent, TableRewrite> step) {
        for (String name : IntentFile.list(site)) {
            try (IntentFile file = IntentFile.open(site, name)) {
                Intent intent = file.read();
                step.accept(intent, new TableRewrite(site, intent, file, ShrinkProgress.NONE));
            }
        }
    }

    private static List<Integer> smallestFirst(Storage storage, Intent intent) {
        return IntStream.range(0, intent.indexes().size())
                .boxed()
                .sorted(Comparator.comparingLong(number -> intent.indexes()
                        .get(number)
                        .file()
                        .segmentSizes(storage, ForkType.MAIN)
                        .sum()))
                .toList();
    }
}
