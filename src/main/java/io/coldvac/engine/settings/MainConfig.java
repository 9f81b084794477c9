package io.coldvac.engine.settings;

import io.coldvac.engine.layout.ServerOptions;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the postgresql.conf that belongs to a data directory. */
final class MainConfig {
    private static final String NAME = "postgresql.conf";

    private MainConfig() {}

    /**
     * The file need not exist. Empty if the directory has none and nothing names one.
     *
     * @param debianRoot where Debian keeps a directory of configuration for each cluster of this version
     */
    static Optional<Path> find(ConfigFiles.Reach reach, @Nullable ServerOptions last, Path debianRoot) {
        Path former = reach.formerDirectory();
        String named = last == null ? null : last.settings().get("config_file");
        if (named != null) {
            Path file = Path.of(named).normalize();
            if (former != null && !former.isAbsolute() && !file.isAbsolute()) {
                // Both were relative to one working directory.
                return Optional.of(
                        reach.dataDirectory().resolve(former.relativize(file)).normalize());
            }
            return Optional.of(reach.has(reach.moved(file)) ? reach.moved(file) : file);
        }
        Path own = reach.dataDirectory().resolve(NAME);
        if (reach.confined()) {
            return Optional.of(own).filter(reach::has);
        }
        Optional<Path> elsewhere = Optional.ofNullable(former)
                .filter(directory -> directory.isAbsolute() && !isThisDirectory(reach, directory))
                .map(directory -> directory.resolve(NAME));
        return elsewhere
                .filter(file -> leadsHere(reach, file))
                .or(() -> Optional.of(own).filter(reach::has))
                .or(() -> onDebian(reach, debianRoot))
                .or(() -> elsewhere);
    }

    /** A restore into a Debian cluster's place has no postmaster.opts yet. */
    private static Optional<Path> onDebian(ConfigFiles.Reach reach, Path root) {
        try {
            return reach.storage().list(root).stream()
                    .map(cluster -> root.resolve(cluster).resolve(NAME))
                    .filter(file -> leadsHere(reach, file))
                    .findFirst();
        } catch (IOException notDebian) {
            return Optional.empty();
        }
    }

    private static boolean leadsHere(ConfigFiles.Reach reach, Path file) {
        List<String> directories = new ArrayList<>();
        new ConfigFiles(
                        reach,
                        line -> {
                            if (line.name().equals("data_directory")) {
                                directories.add(line.value());
                            }
                        },
                        _ -> {})
                .read(file, false);
        try {
            return !directories.isEmpty() && isThisDirectory(reach, Path.of(directories.getLast()));
        } catch (InvalidPathException e) {
            return false;
        }
    }

    private static boolean isThisDirectory(ConfigFiles.Reach reach, Path directory) {
        try {
            return reach.storage().realPath(directory).equals(reach.dataDirectory());
        } catch (IOException e) {
            return false;
        }
    }
}
