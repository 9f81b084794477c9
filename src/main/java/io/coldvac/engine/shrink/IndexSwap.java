package io.coldvac.engine.shrink;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.maps.FreeSpaceMap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.relation.RelationFile;
import java.nio.file.Path;
import java.util.function.IntConsumer;

/**
 * Replaces one index by its rewrite. Applying the map twice would corrupt it, so the old files stay untouched until the
 * new ones are durable and a mark in the work directory says so. After the mark, only renames are left.
 */
final class IndexSwap {
    private final Site site;
    private final Intent intent;
    private final IndexPlan index;
    private final RelationFile file;
    private final Path directory;
    private final Path mark;

    /** PostgreSQL's tools pass over names that start like this. */
    private final String newPrefix;

    IndexSwap(Site site, Intent intent, IndexPlan index) {
        this.site = site;
        this.intent = intent;
        this.index = index;
        this.file = index.file();
        this.directory = requireNonNull(file.path().getParent());
        this.mark = site.workDirectory().resolve("rewritten-" + IntentFile.nameOf(file.locator()));
        this.newPrefix = "pgsql_tmp_coldvac_" + file.path().getFileName() + ".";
    }

    /** Removes what an earlier attempt had not finished. That takes a listing, since a power cut can leave any segment. */
    void discardUnfinished() {
        if (!site.exists(mark)) {
            SmallFiles.list(site.storage(), directory).stream()
                    .filter(name -> name.startsWith(newPrefix))
                    .forEach(name -> site.delete(directory.resolve(name)));
        }
    }

    void finish(IntConsumer progress) {
        if (!site.exists(mark)) {
            writeNewFiles(progress);
            site.syncDirectory(directory);
            site.createEmpty(mark, site.controlPath());
            site.syncDirectory(site.workDirectory());
        }
        renameNewFiles();
        site.syncDirectory(directory);
    }

    private void writeNewFiles(IntConsumer progress) {
        RewriteStats stats;
        try (PageStore store = site.reader();
                Fork old = store.open(file, ForkType.MAIN);
                NewFork target = site.newFork(this::newPath, file.path(), intent.lsn())) {
            stats = index.rewrite(old, intent.map(), target, progress);
            target.finish();
        }
        // Segments that are no longer needed are emptied and stay, as they do under PostgreSQL.
        for (int segment = 0; site.exists(oldPath(segment)); segment++) {
            if (!site.exists(newPath(segment))) {
                site.createEmpty(newPath(segment), file.path());
            }
        }
        FreeSpaceMap.writeForIndex(
                new NewMap(site, file, ForkType.FREE_SPACE_MAP, intent.lsn()), stats.reusablePages());
    }

    private void renameNewFiles() {
        for (int segment = 0; site.exists(newPath(segment)) || site.exists(oldPath(segment)); segment++) {
            if (site.exists(newPath(segment))) {
                site.rename(newPath(segment), oldPath(segment));
            }
        }
    }

    private Path newPath(int segment) {
        return directory.resolve(newPrefix + segment);
    }

    private Path oldPath(int segment) {
        return file.segmentPath(ForkType.MAIN, segment);
    }
}
