package io.coldvac.engine.server;

import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import java.nio.file.Path;
import java.util.List;

/**
 * Keeps Patroni away from an isolated server. Patroni would find it through postmaster.pid, fail to connect, take it
 * for a replica and write standby.signal. But it disowns a process whose age differs by more than three seconds from
 * the start time in that file. So the process waits before it becomes PostgreSQL, and to Patroni the directory stays
 * stopped throughout. Unlike a search for Patroni, this also works on one that we cannot see.
 */
final class Patroni {
    /**
     * Patroni's copy of the cluster's shared configuration. What it says is no guide: a pause gets there some time
     * after patronictl has confirmed it, and a restore during the pause brings back an older file.
     */
    private static final String CONFIGURATION = "patroni.dynamic.json";

    /** The file has whole seconds, and so has the boot time from which Patroni works out a process's age. */
    private static final List<String> AGE_FIRST = List.of("/bin/sh", "-c", "sleep 6 && exec \"$@\"", "sh");

    private Patroni() {}

    /** The words to put before the server's command; none if this directory has never been Patroni's. */
    static List<String> evasion(Storage storage, Path dataDirectory) {
        return SmallFiles.is(FileStatus.Type.FILE, storage, dataDirectory.resolve(CONFIGURATION))
                ? AGE_FIRST
                : List.of();
    }
}
