package io.coldvac.engine.settings;

import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads configuration files with their includes, in the server's order, and tells of each that it has to leave out. */
final class ConfigFiles {
    private static final int MAX_INCLUDE_DEPTH = 10;
    private static final int MAX_FILES = 10_000;
    private static final int MAX_TOTAL_BYTES = 64 << 20;
    private static final int MAX_SETTINGS = 100_000;
    private static final int MAX_PATH_CHARACTERS = 1024;
    private static final Path NOTHING = Path.of("/dev/null");

    /**
     * What a reading may touch.
     *
     * @param formerDirectory where the last server had the data directory, which may have been copied since
     * @param confined whether all outside the data directory is out of bounds, even to ask if it exists
     */
    record Reach(
            Storage storage, Path dataDirectory, @Nullable Path formerDirectory, boolean confined) {
        /** The place in this directory of a file in the former one. Any other path stays as it is. */
        Path moved(Path path) {
            return formerDirectory != null && path.startsWith(formerDirectory)
                    ? dataDirectory.resolve(formerDirectory.relativize(path))
                    : path;
        }

        boolean has(Path path) {
            try {
                return allows(path) && storage.status(path).isPresent();
            } catch (IOException e) {
                return false;
            }
        }

        private boolean allows(Path path) {
            return confined ? path.startsWith(dataDirectory) : path.isAbsolute();
        }
    }

    private final Reach reach;
    private final Storage storage;
    private final Consumer<ConfigLine> settings;
    private final Consumer<String> unread;
    private int filesLeft = MAX_FILES;
    private int bytesLeft = MAX_TOTAL_BYTES;
    private int settingsLeft = MAX_SETTINGS;

    /** {@code unread} gets a file's name with the reason, at that file's place in the order. */
    ConfigFiles(Reach reach, Consumer<ConfigLine> settings, Consumer<String> unread) {
        this.reach = reach;
        this.storage = reach.storage();
        this.settings = settings;
        this.unread = unread;
    }

    void read(Path file, boolean required) {
        read(file, required, 0);
    }

    private void read(Path file, boolean required, int depth) {
        if (file.equals(NOTHING)) {
            return;
        }
        try {
            if (depth > MAX_INCLUDE_DEPTH || --filesLeft < 0) {
                throw new IOException("too many includes lead to it");
            }
            Path real = real(file);
            FileStatus status = storage.status(real).orElseThrow(() -> new NoSuchFileException(real.toString()));
            if (status.type() != FileStatus.Type.FILE) {
                throw new IOException("it is not a regular file");
            }
            if (status.size() > bytesLeft) {
                throw new IOException("the configuration is larger than " + (MAX_TOTAL_BYTES >> 20) + " MB");
            }
            byte[] bytes = storage.readBytes(real, bytesLeft);
            bytesLeft -= bytes.length;
            ConfigLine.parse(bytes).takeWhile(_ -> --settingsLeft >= 0).forEach(line -> accept(line, file, depth));
            if (settingsLeft < 0) {
                throw new IOException("the configuration has more than " + MAX_SETTINGS + " settings");
            }
        } catch (IOException e) {
            // A name that is not UTF-8 has lost its bytes, so the file may well exist.
            if (required
                    || !(e instanceof NoSuchFileException)
                    || file.toString().contains("\uFFFD")) {
                leaveOut(file, e);
            }
        }
    }

    private void accept(ConfigLine line, Path file, int depth) {
        try {
            switch (line.name()) {
                case "include" -> read(included(file, line), true, depth + 1);
                case "include_if_exists" -> read(included(file, line), false, depth + 1);
                case "include_dir" -> readDirectory(included(file, line), depth + 1);
                default -> settings.accept(line);
            }
        } catch (InvalidPathException e) {
            leaveOut(file, new IOException("it includes a name that no file can have here", e));
        }
    }

    /** The server drops each {@code ..} from the text, whatever links there are. */
    private Path included(Path file, ConfigLine line) {
        if (line.value().length() > MAX_PATH_CHARACTERS) {
            throw new InvalidPathException(line.name(), "too long");
        }
        Path named = file.resolveSibling(line.value()).normalize();
        return reach.has(named) || !reach.has(reach.moved(named)) ? named : reach.moved(named);
    }

    private void readDirectory(Path directory, int depth) {
        try {
            if (--filesLeft < 0) {
                throw new IOException("too many includes lead to it");
            }
            List<String> names = storage.list(real(directory));
            for (String name : names) {
                if (name.endsWith(".conf") && !name.startsWith(".") && !isDirectory(directory.resolve(name))) {
                    read(directory.resolve(name), true, depth);
                }
            }
        } catch (IOException e) {
            leaveOut(directory, e);
        }
    }

    private boolean isDirectory(Path path) {
        try {
            return storage.status(real(path))
                    .filter(found -> found.type() == FileStatus.Type.DIRECTORY)
                    .isPresent();
        } catch (IOException e) {
            // Reading it as a file will report that.
            return false;
        }
    }

    private Path real(Path path) throws IOException {
        if (!reach.confined() && !path.isAbsolute()) {
            throw new IOException("the directory that the server was started from is unknown");
        }
        return reach.confined() ? walkInside(path, 0) : storage.realPath(path);
    }

    /** Follows links one by one, so that no answer depends on anything outside the data directory. */
    private Path walkInside(Path path, int links) throws IOException {
        if (!reach.allows(path) || links > MAX_INCLUDE_DEPTH) {
            throw new IOException("it is not part of the data directory");
        }
        for (int names = reach.dataDirectory().getNameCount() + 1; names <= path.getNameCount(); names++) {
            Path part = reach.dataDirectory().resolveSibling("/" + path.subpath(0, names));
            FileStatus status = storage.status(part).orElseThrow(() -> new NoSuchFileException(path.toString()));
            if (status.type() == FileStatus.Type.LINK) {
                Path target = part.resolveSibling(storage.readLink(part)).resolve(part.relativize(path));
                return walkInside(target.normalize(), links + 1);
            }
        }
        return path;
    }

    private void leaveOut(Path path, IOException cause) {
        String reason = switch (cause) {
            case NoSuchFileException _ -> "it does not exist";
            case AccessDeniedException _ -> "permission is denied";
            default -> cause.getClass() == IOException.class ? cause.getMessage() : "it cannot be opened";
        };
        Path shown =
                path.startsWith(reach.dataDirectory()) ? reach.dataDirectory().relativize(path) : path;
        unread.accept(shown.toString().replaceAll("\\p{Cc}", "?") + " (" + reason + ")");
    }
}
