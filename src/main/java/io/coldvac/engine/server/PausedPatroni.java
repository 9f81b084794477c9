package io.coldvac.engine.server;

import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import java.nio.file.Path;
import java.util.List;

/**
 * Keeps a paused Patroni away from an isolated server. Patroni would find it through postmaster.pid, fail to connect,
 * take it for a replica and write standby.signal. But it disowns a process whose age differs by more than three seconds
 * from the start time in that file. So the process waits before it becomes PostgreSQL, and to Patroni the directory
 * stays stopped throughout. Unlike a search for Patroni, this also works on one that we cannot see.
 */
final class PausedPatroni {
    /** Patroni's copy of the cluster's shared configuration, which has this key only during a pause. */
    private static final String CONFIGURATION = "patroni.dynamic.json";

    private static final String PAUSE = "\"pause\"";
    private static final int MAX_BYTES = 1 << 20;

    /** The file has whole seconds, and so has the boot time from which Patroni works out a process's age. */
    private static final List<String> AGE_FIRST = List.of("/bin/sh", "-c", "sleep 6 && exec \"$@\"", "sh");

    private PausedPatroni() {}

    /** The words to put before the server's command; none if no Patroni is paused on this directory. */
    static List<String> evasion(Storage storage, Path dataDirectory) {
        Path file = dataDirectory.resolve(CONFIGURATION);
        return SmallFiles.is(FileStatus.Type.FILE, storage, file)
                        && SmallFiles.text(storage, file, MAX_BYTES).contains(PAUSE)
                ? AGE_FIRST
                : List.of();
    }
}
