package io.coldvac.engine.slice;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.SliceManifest;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.log.SliceLog;
import io.coldvac.engine.log.SliceLogRecord;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ZeroTail;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.work.WorkControl;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a slice's jobs did to its tables. The log is read twice, one record at a time: first whole, so that damage near
 * its end stops the apply before it begins, and then to be committed.
 */
final class LoggedBatches {
    private final Storage storage;
    private final Path slice;
    private final WorkControl work;
    private final Map<RelFileLocator, RelationFile> relations = new HashMap<>();
    private boolean empty = true;
    private long pages;
    private long loggedPages;

    /** {@code relations} are the origin's. Changes to any other are those to the slice's catalogs, and are left out. */
    LoggedBatches(Storage storage, Path slice, List<RelationFile> relations, WorkControl work) {
        this.storage = storage;
        this.slice = slice;
        this.work = work;
        relations.forEach(relation -> this.relations.put(relation.locator(), relation));
        SliceLog.read(storage, slice, record -> {
            work.checkCancelled();
            empty = false;
            RelationFile relation = this.relations.get(record.locator());
            if (relation != null) {
                pages += record.blocks().length;
                loggedPages += relation.logged() ? record.blocks().length : 0;
            }
        });
    }

    boolean isEmpty() {
        return empty;
    }

    boolean hasLoggedRelation() {
        return relations.values().stream().anyMatch(RelationFile::logged);
    }

    long pages() {
        return pages;
    }

    long loggedPages() {
        return loggedPages;
    }

    void commit(PageStore store) {
        SliceLog.read(storage, slice, record -> {
            work.checkCancelled();
            RelationFile relation = relations.get(record.locator());
            if (relation != null) {
                try (Fork fork = store.open(relation, record.forkType())) {
                    commit(store, fork, record);
                }
            }
        });
    }

    private static void commit(PageStore store, Fork fork, SliceLogRecord record) {
        if (record.kind() == Batch.Kind.TRUNCATE) {
            store.truncate(fork, record.truncateTo());
            return;
        }
        int[] blocks = record.blocks();
        int needed = Arrays.stream(blocks).max().orElse(-1) + 1;
        if (fork.type() != ForkType.MAIN) {
            store.extend(fork, needed);
            ZeroTail.logBefore(store, fork);
        } else if (needed > fork.blocks()) {
            throw SliceManifest.incomplete(
                    SliceLog.FILE,
                    "changes a block past the end of " + fork.relation().name());
        }
        store.put(fork, record.isAtomic(), blocks, record.pages());
    }
}
