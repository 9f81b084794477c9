package io.coldvac.engine.custody;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The ptrack extension's map of changed blocks. Hooks in the server fill it, so it misses a job even with WAL. Without
 * the file ptrack starts a new map at a later LSN, and a backup tool then demands a full backup.
 */
final class PtrackMap {
    static final String PATH = "global/ptrack.map";

    private PtrackMap() {}

    static boolean exists(Storage storage, Path dataDirectory) {
        Path map = dataDirectory.resolve(PATH);
        try {
            return storage.status(map).isPresent();
        } catch (IOException e) {
            throw ColdvacException.io("examine", map, e);
        }
    }

    static void remove(Storage storage, Path dataDirectory) {
        Path map = dataDirectory.resolve(PATH);
        try {
            if (exists(storage, dataDirectory)) {
                storage.delete(map);
                storage.syncDirectory(dataDirectory.resolve("global"));
            }
        } catch (IOException e) {
            throw ColdvacException.io("remove", map, e);
        }
    }
}
