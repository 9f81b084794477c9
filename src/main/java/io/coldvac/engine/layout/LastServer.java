package io.coldvac.engine.layout;

import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import java.nio.file.Path;
import java.util.Optional;

/** Where the server that last ran on these files says it ran. A copy has the original's notes until it is started. */
final class LastServer {
    private static final int MAX_LOCK_BYTES = 8192;

    private LastServer() {}

    /** Empty if it had its directory from PGDATA, or relative to one that nobody noted. */
    static Optional<Path> directory(Storage storage, Path dataDirectory) {
        return fromLockFile(storage, dataDirectory.resolve("postmaster.pid"))
                .or(() -> ServerOptions.read(storage, dataDirectory)
                        .flatMap(options -> Optional.ofNullable(
                                        options.settings().get("data_directory"))
                                .or(() -> Optional.ofNullable(options.directory()))))
                .filter(LastServer::isAbsolute)
                .map(Path::of);
    }

    /** A fence has no path in its second line. */
    private static Optional<String> fromLockFile(Storage storage, Path file) {
        String text = SmallFiles.is(FileStatus.Type.FILE, storage, file)
                ? SmallFiles.text(storage, file, MAX_LOCK_BYTES)
                : "";
        return text.lines().skip(1).findFirst().filter(LastServer::isAbsolute);
    }

    private static boolean isAbsolute(String path) {
        return path.startsWith("/") && path.indexOf('\0') < 0;
    }
}
