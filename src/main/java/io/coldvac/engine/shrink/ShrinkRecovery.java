package io.coldvac.engine.shrink;

import io.coldvac.engine.custody.RollForward;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.shrink.plan.ShrinkProgress;
import io.coldvac.engine.shrink.rewrite.Intent;
import io.coldvac.engine.shrink.rewrite.IntentFile;
import io.coldvac.engine.shrink.rewrite.NewIndexFiles;
import io.coldvac.engine.shrink.rewrite.Site;
import io.coldvac.engine.shrink.rewrite.TableRewrite;
import io.coldvac.engine.work.WorkControl;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finishes the tables that a job had begun to shrink. The disk may be full, so it goes the way that needs least room. */
public final class ShrinkRecovery implements RollForward {
    @Override
    public ControlFile finish(Storage storage, ClusterLocation location, Fence fence, ControlFile control) {
        ClusterLayout layout = ClusterLayout.resolve(storage, location, control.version());
        try (Site site = new Site(storage, layout, control, ScanOptions.DEFAULT, new WorkControl())) {
            List<RelFileLocator> indexes = new ArrayList<>(EarlyIndexes.noted(site));
            List<IntentFile> intents = IntentFile.list(site);
            if (indexes.isEmpty() && intents.isEmpty()) {
                return control;
            }
            // What the dead job recorded last may not be durable yet, and is about to be acted on.
            site.barrier().changed(site.workDirectory());
            site.barrier().await();
            // What gives room back comes first, for all tables.
            intents.forEach(file -> file.read()
                    .indexes()
                    .forEach(index -> indexes.add(index.file().locator())));
            NewIndexFiles.discardUnmarked(site, indexes);
            intents.forEach(file -> TableRewrite.finishHeaps(site, List.of(resume(site, file))));
            intents.forEach(file -> TableRewrite.finishIndexes(site, List.of(resume(site, file)), false, 0));
            return control;
        }
    }

    /** Reads the intent anew each time, so that only one map is in memory. */
    private static TableRewrite resume(Site site, IntentFile file) {
        Intent intent = file.read();
        return new TableRewrite(
                site,
                intent,
                file,
                smallestFirst(site.storage(), intent),
                Map.of(),
                Integer.MAX_VALUE,
                ShrinkProgress.NONE);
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
