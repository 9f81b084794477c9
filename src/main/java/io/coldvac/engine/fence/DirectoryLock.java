package io.coldvac.engine.fence;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Keeps other coldvac jobs, in this process or another, off a data directory. PostgreSQL does not see it. */
public final class DirectoryLock implements AutoCloseable {
    private final Closeable lock;

    private DirectoryLock(Closeable lock) {
        this.lock = lock;
    }

    /** For a writer. Throws {@code IMAGE_BUSY} if anyone holds the lock. */
    public static DirectoryLock exclusive(Storage storage, Path dataDirectory) {
        return take(storage, dataDirectory, true);
    }

    /** For a reader. Throws {@code IMAGE_BUSY} if a writer holds the lock. */
    public static DirectoryLock shared(Storage storage, Path dataDirectory) {
        return take(storage, dataDirectory, false);
    }

    private static DirectoryLock take(Storage storage, Path dataDirectory, boolean exclusive) {
        // Every cluster has this file and nothing replaces it, so even a reader can lock it without leaving a trace.
        Path file = dataDirectory.resolve("PG_VERSION");
        try {
            return new DirectoryLock(storage.tryLock(file, exclusive)
                    .orElseThrow(() -> new ColdvacException(
                            ErrorCode.IMAGE_BUSY,
                            "Another coldvac job or process is working on " + dataDirectory
                                    + ". Wait for it to end.")));
        } catch (NoSuchFileException e) {
            throw new ColdvacException(
                    ErrorCode.NOT_A_CLUSTER,
                    dataDirectory + " has no PG_VERSION file. Name a PostgreSQL data directory.",
                    e);
        } catch (IOException e) {
            throw ColdvacException.io("lock", file, e);
        }
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw ColdvacException.io("unlock", "PG_VERSION", e);
        }
    }
}
