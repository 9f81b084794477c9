package io.coldvac.service.job.disk;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.nio.file.Path;

/** Whether the job store has room for more work. */
public interface StoreRoom {
    /** For a store that minds its own disk. */
    StoreRoom UNLIMITED = new StoreRoom() {};

    /** For an H2 file, which must from now on be opened by {@link StorePath#nameOf}. */
    static StoreRoom around(Path file) {
        return new DiskRoom(file);
    }

    /** While it is, no job is accepted or started. */
    default boolean isFull() {
        return false;
    }

    /** Whether some of what has been committed is not in the store's file yet. */
    default boolean isBehind() {
        return false;
    }

    /** Makes use of space that has come back. To be called every so often. */
    default void tend() {}

    default void require() {
        if (isFull()) {
            throw refusal();
        }
    }

    static ColdvacException refusal() {
        return new ColdvacException(
                ErrorCode.DISK_FULL,
                "The disk under coldvac.home is full. Free some space, for instance by deleting an image, and try "
                        + "again. Accepted jobs are kept, and go on by themselves.");
    }
}
