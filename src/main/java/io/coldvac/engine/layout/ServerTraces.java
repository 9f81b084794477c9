package io.coldvac.engine.layout;

import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import java.nio.file.Path;

/** What coldvac keeps in a data directory while it runs PostgreSQL there, and leaves if it is killed. */
public final class ServerTraces {
    /** Holds the cluster's own postgresql.auto.conf, and notes of what else has to be put back. */
    public static final String DIRECTORY = "coldvac_server";

    /** A note in that directory: the files are root's, and were handed to another account. */
    public static final String LENT = "lent";

    /** A note in that directory: the cluster was cleanly stopped, and PostgreSQL was started to run statements. */
    public static final String SQL = "sql";

    private ServerTraces() {}

    public static boolean has(Storage storage, Path dataDirectory, String note) {
        Path notes = dataDirectory.resolve(DIRECTORY);
        return SmallFiles.is(FileStatus.Type.DIRECTORY, storage, notes)
                && SmallFiles.exists(storage, notes.resolve(note));
    }
}
