package io.coldvac.cluster;

import io.coldvac.storage.FileStatus;
import io.coldvac.storage.Storage;
import java.nio.file.Path;
import java.util.Optional;

/** What the server that last ran on these files noted of itself. A copy has the original's notes until it is started. */
final class LastServer {
    private static final int MAX_BYTES = 1 << 16;

    private LastServer() {}

    /** The directory that it ran on. Empty if it had that from PGDATA, or relative to a directory that nobody noted. */
    static Optional<Path> directory(Storage storage, Path dataDirectory) {
        // Only a lock file that the server left behind has a path there.
        return read(storage, dataDirectory.resolve("postmaster.pid"))
                .lines()
                .skip(1)
                .findFirst()
                .filter(LastServer::isAbsolute)
                .or(() -> ServerOptions.read(storage, dataDirectory)
                        .map(last -> last.settings().getOrDefault("data_directory", last.directory())))
                .filter(LastServer::isAbsolute)
                .map(Path::of);
    }

    private static boolean isAbsolute(String path) {
        return path.startsWith("/") && path.indexOf('\0') < 0;
    }

    private static String read(Storage storage, Path file) {
        return SmallFiles.is(FileStatus.Type.FILE, storage, file) ? SmallFiles.text(storage, file, MAX_BYTES) : "";
    }
}
