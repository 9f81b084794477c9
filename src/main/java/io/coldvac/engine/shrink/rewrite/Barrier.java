package io.coldvac.engine.shrink.rewrite;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.relation.DirtyFiles;
import io.coldvac.engine.work.Background;
import io.coldvac.engine.work.IoCounters;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Parts the steps of a shrink: what one step has written is durable before the next begins. All tables that take a step
 * together share its syncs. A long step is synced in the background meanwhile, so that little is left to wait for.
 */
public final class Barrier implements AutoCloseable {
    private static final long WRITE_BEHIND_BYTES = 8 << 20;

    private final DirtyFiles dirty;
    private final Background background = new Background();
    private final Runnable writeBehind = this::sync;

    /** A sync that is repeated after a failure may succeed although the pages are lost, so this stays. */
    private volatile @Nullable ColdvacException failure;

    Barrier(Storage storage, IoCounters io) {
        dirty = new DirtyFiles(storage, io);
    }

    /** Called before the first write, it lets one sync of the file system stand for those of many files. */
    public void expectManyFilesIn(Path directory) {
        dirty.beforeWritingIn(directory);
    }

    void written(Path file, long bytes) {
        dirty.add(file, bytes);
        if (dirty.bytes() >= WRITE_BEHIND_BYTES) {
            background.executeOnce(writeBehind);
        }
    }

    public void changed(Path directory) {
        dirty.addDirectory(directory);
    }

    /** Returns when all changes so far are durable. No other thread may be making any. */
    public void await() {
        background.awaitIdle();
        sync();
        ColdvacException failed = failure;
        if (failed != null) {
            throw failed.prefixed("");
        }
    }

    private void sync() {
        try {
            dirty.sync();
        } catch (RuntimeException | Error e) {
            failure = ColdvacException.of(e);
        }
    }

    @Override
    public void close() {
        background.awaitIdle();
        dirty.close();
    }
}
