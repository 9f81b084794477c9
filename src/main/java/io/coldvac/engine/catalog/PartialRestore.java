package io.coldvac.engine.catalog;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Recognises a database that a restore left out. pgBackRest fills its files with zeros, so that WAL can be replayed
 * over them, and pg_probackup leaves them empty.
 */
final class PartialRestore {
    private static final int HEAD_BYTES = 512;
    private static final int FILES_SAMPLED = 64;

    private PartialRestore() {}

    /** A blank relation map alone is damage. Replay may have filled a few of the other files, but not most. */
    static boolean leftOut(Storage storage, ClusterLayout layout, Database database) {
        try {
            Path directory = layout.directory(database.tablespace(), database.oid());
            if (!isBlank(storage, directory.resolve(RelationMap.FILE))) {
                return false;
            }
            // Every relation with a visibility map has had pages, whereas many others are empty by right.
            List<Path> sample = SmallFiles.list(storage, directory).stream()
                    .filter(name -> name.endsWith("_vm"))
                    .limit(FILES_SAMPLED)
                    .map(name -> directory.resolve(name.substring(0, name.indexOf('_'))))
                    .toList();
            return 2 * sample.stream().filter(file -> isBlank(storage, file)).count() > sample.size();
        } catch (ColdvacException damaged) {
            // Reading its catalogs will report that.
            return false;
        }
    }

    private static boolean isBlank(Storage storage, Path file) {
        byte[] head = SmallFiles.bytes(storage, file, HEAD_BYTES).array();
        return Arrays.equals(head, new byte[head.length]);
    }
}
