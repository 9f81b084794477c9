package io.coldvac.engine.shrink.rewrite;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.maps.FreeSpaceMap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.shrink.plan.IndexPlan;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Replaces one index by its rewrite. Applying the map twice would corrupt it, so the old files stay untouched until the
 * new ones are durable and a mark in the work directory says so. After the mark, only renames are left.
 */
final class IndexSwap {
    private final Site site;
    private final Intent intent;
    private final IndexPlan index;
    private final RelationFile file;
    private final NewIndexFiles newFiles;
    private final @Nullable RewriteStats written;
    private final IntConsumer progress;

    /** {@code written} is null unless the new files were written while the index was measured. */
    IndexSwap(Site site, Intent intent, IndexPlan index, @Nullable RewriteStats written, IntConsumer progress) {
        this.site = site;
        this.intent = intent;
        this.index = index;
        this.file = index.file();
        this.newFiles = new NewIndexFiles(site, file.locator());
        this.written = written;
        this.progress = progress;
    }

    boolean isMarked() {
        return site.exists(newFiles.mark());
    }

    void write() {
        RewriteStats stats = written != null ? written : writeMainFork();
        // Segments that are no longer needed are emptied and stay, as they do under PostgreSQL.
        for (int segment = 0; site.exists(oldPath(segment)); segment++) {
            if (!site.exists(newFiles.segment(segment))) {
                site.createEmpty(newFiles.segment(segment), file.path());
            }
        }
        FreeSpaceMap.writeForIndex(
                new NewMap(site, file, ForkType.FREE_SPACE_MAP, intent.lsn()), stats.reusablePages());
        site.barrier().changed(newFiles.directory());
    }

    private RewriteStats writeMainFork() {
        try (PageStore store = site.reader();
                Fork old = store.open(file, ForkType.MAIN);
                NewFork target = NewFork.writing(
                        site.destination(newFiles::segment, file.path(), intent.lsn()), site.control())) {
            return index.rewrite(old, intent.map(), target, progress);
        }
    }

    void mark() {
        site.createEmpty(newFiles.mark(), site.controlPath());
        site.barrier().changed(site.workDirectory());
    }

    void rename() {
        for (int segment = 0; site.exists(newFiles.segment(segment)) || site.exists(oldPath(segment)); segment++) {
            if (site.exists(newFiles.segment(segment))) {
                site.rename(newFiles.segment(segment), oldPath(segment));
            }
        }
        site.barrier().changed(newFiles.directory());
    }

    private Path oldPath(int segment) {
        return file.segmentPath(ForkType.MAIN, segment);
    }
}
