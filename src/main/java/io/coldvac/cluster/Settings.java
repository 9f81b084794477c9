package io.coldvac.cluster;

import io.coldvac.error.ColdvacException;
import io.coldvac.storage.FileStatus;
import io.coldvac.storage.Storage;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The server settings that the image itself holds: postgresql.conf, what it includes, and postgresql.auto.conf.
 * Debian keeps the first elsewhere, so any of them may be missing. Nothing outside the allowed roots is read.
 */
public final class Settings {
    private static final int MAX_FILE_BYTES = 4 << 20;
    private static final int MAX_INCLUDE_DEPTH = 10;
    private static final int MAX_FILES = 1000;

    private final Storage storage;
    private final ClusterLayout layout;
    private final Map<String, String> values = new HashMap<>();
    private int filesRead;

    Settings(Storage storage, ClusterLayout layout) {
        this.storage = storage;
        this.layout = layout;
        read(layout.dataDirectory().resolve("postgresql.conf"), 0);
        read(layout.dataDirectory().resolve("postgresql.auto.conf"), 0);
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name.toLowerCase(Locale.ROOT)));
    }

    /** A setting that has no unit. */
    public long integer(String name, long fallback) {
        return SettingValues.integer(text(name).orElse("")).orElse(fallback);
    }

    public double real(String name, double fallback) {
        return SettingValues.real(text(name).orElse("")).orElse(fallback);
    }

    public boolean bool(String name, boolean fallback) {
        return text(name).flatMap(SettingValues::bool).orElse(fallback);
    }

    private void read(Path file, int depth) {
        if (depth > MAX_INCLUDE_DEPTH || ++filesRead > MAX_FILES) {
            return;
        }
        reachable(file, FileStatus.Type.FILE)
                .ifPresent(real -> SmallFiles.text(storage, real, MAX_FILE_BYTES)
                        .lines()
                        .forEach(line -> ConfigLine.parse(line).ifPresent(parsed -> accept(parsed, file, depth))));
    }

    private void accept(ConfigLine line, Path file, int depth) {
        try {
            switch (line.name()) {
                case "include", "include_if_exists" -> read(file.resolveSibling(line.value()), depth + 1);
                case "include_dir" -> readDirectory(file.resolveSibling(line.value()), depth + 1);
                default -> values.put(line.name(), line.value());
            }
        } catch (InvalidPathException e) {
            // No file has such a name, and a missing include is passed over.
        }
    }

    private void readDirectory(Path directory, int depth) {
        reachable(directory, FileStatus.Type.DIRECTORY)
                .ifPresent(real -> SmallFiles.list(storage, real).stream()
                        .filter(name -> name.endsWith(".conf") && !name.startsWith("."))
                        .forEach(name -> read(real.resolve(name), depth)));
    }

    private Optional<Path> reachable(Path path, FileStatus.Type type) {
        try {
            return Optional.of(layout.follow(path)).filter(real -> SmallFiles.is(type, storage, real));
        } catch (ColdvacException outside) {
            return Optional.empty();
        }
    }
}
