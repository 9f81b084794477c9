package io.coldvac.cluster;

import io.coldvac.storage.FileStatus;
import io.coldvac.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What the server that last ran on these files noted of itself. A copy has the original's notes until it is started. */
final class LastServer {
    private static final int MAX_BYTES = 1 << 16;

    private LastServer() {}

    /** Its command line without the program. The server puts quotes round each word and escapes nothing. */
    static List<String> arguments(Storage storage, Path dataDirectory) {
        String line = read(storage, dataDirectory.resolve("postmaster.opts")).stripTrailing();
        int first = line.indexOf(" \"");
        return first < 0 || first + 2 >= line.length()
                ? List.of()
                : List.of(line.substring(first + 2, line.length() - 1).split("\" \"", -1));
    }

    /** The directory that it ran on. Empty if it had that from PGDATA, or relative to a directory that nobody noted. */
    static Optional<Path> directory(Storage storage, Path dataDirectory) {
        // Only a lock file that the server left behind has a path there.
        return read(storage, dataDirectory.resolve("postmaster.pid"))
                .lines()
                .skip(1)
                .findFirst()
                .filter(LastServer::isAbsolute)
                .or(() -> Optional.of(directoryAmong(arguments(storage, dataDirectory))))
                .filter(LastServer::isAbsolute)
                .map(Path::of);
    }

    private static String directoryAmong(List<String> words) {
        String flag = "";
        String setting = "";
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            if (word.startsWith("-D")) {
                flag = word.length() > 2 || i + 1 == words.size() ? word.substring(2) : words.get(i + 1);
            } else if (word.matches("(?is)(--|-c)?data[_-]directory=.*")) {
                setting = word.substring(word.indexOf('=') + 1);
            }
        }
        return setting.isEmpty() ? flag : setting;
    }

    private static boolean isAbsolute(String path) {
        return path.startsWith("/") && path.indexOf('\0') < 0;
    }

    private static String read(Storage storage, Path file) {
        return SmallFiles.is(FileStatus.Type.FILE, storage, file) ? SmallFiles.text(storage, file, MAX_BYTES) : "";
    }
}
