package io.coldvac.image.archive;

import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Knows what people point at in place of a data directory, and how to get from there to one. */
public final class Lookalikes {
    /** Deep enough for {@code postgresql/18/docker}. */
    private static final int MAX_DEPTH = 3;

    private static final int MAX_VISITED = 2000;

    private Lookalikes() {}

    /** The refusal for a path that is no data directory, if it is something else that is known. */
    public static Optional<ColdvacException> explain(Path path) {
        try {
            Optional<ColdvacException> dump = Dumps.recognise(path);
            if (dump.isPresent()) {
                return dump;
            }
            if (Files.isRegularFile(path)) {
                return archive(path);
            }
            Optional<ColdvacException> backup = packedBackup(path);
            return backup.isPresent() ? backup : nested(path);
        } catch (IOException | UncheckedIOException unreadable) {
            return Optional.empty();
        }
    }

    private static Optional<ColdvacException> archive(Path file) throws IOException {
        try (Content content = Content.open(Files.newInputStream(file))) {
            if (content.kind() != Content.Kind.TAR && content.kind() != Content.Kind.ZIP) {
                return Optional.empty();
            }
            String unpack = content.kind() == Content.Kind.ZIP ? "unzip -d data " : "tar -C data -xpf ";
            return Optional.of(new ColdvacException(
                    ErrorCode.NOT_A_CLUSTER,
                    file + " is an archive, not a data directory. Upload it to the service as it is:\n  curl -T "
                            + shell(file) + " URL/api/v1/images/NAME\nor unpack it, and name the directory:\n"
                            + "  mkdir -m 700 data && " + unpack + shell(file)));
        }
    }

    private static Optional<ColdvacException> packedBackup(Path directory) throws IOException {
        Map<String, Path> archives = new HashMap<>();
        try (Stream<Path> files = Files.list(directory)) {
            files.limit(MAX_VISITED)
                    .forEach(file -> BackupFiles.stem(String.valueOf(file.getFileName()))
                            .ifPresent(stem -> archives.put(stem, file)));
        }
        Path base = archives.get("base");
        if (base == null) {
            return Optional.empty();
        }
        Path wal = archives.get(BackupFiles.WAL);
        return Optional.of(new ColdvacException(
                ErrorCode.BASE_BACKUP,
                directory
                        + " holds the archives of pg_basebackup, which have to be unpacked and recovered. The service "
                        + "does both:\n  tar -C " + shell(directory)
                        + " -cf - . | curl -T - 'URL/api/v1/images/NAME?recover=true'\n"
                        + "Or unpack them, and name the directory to be told how to recover it:\n"
                        + "  mkdir -m 700 data && tar -C data -xpf " + shell(base)
                        + (wal == null ? "" : "\n  tar -C data/pg_wal -xpf " + shell(wal))));
    }

    private static Optional<ColdvacException> nested(Path directory) {
        List<String> found = new ArrayList<>();
        List<Path> level = List.of(directory);
        for (int depth = 0; depth < MAX_DEPTH && found.isEmpty(); depth++) {
            level = level.stream()
                    .flatMap(Lookalikes::subdirectories)
                    .limit(MAX_VISITED)
                    .toList();
            level.stream()
                    .filter(Survey::isDataDirectory)
                    .map(Path::toString)
                    .sorted()
                    .limit(10)
                    .forEach(found::add);
        }
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of(new ColdvacException(
                        ErrorCode.NOT_A_CLUSTER,
                        directory + " is not a data directory itself. Name one that lies below it: "
                                + String.join(" or ", found)));
    }

    private static Stream<Path> subdirectories(Path directory) {
        try (Stream<Path> content = Files.list(directory)) {
            return content
                    .limit(MAX_VISITED)
                    .filter(path -> Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                    .toList()
                    .stream();
        } catch (IOException unreadable) {
            return Stream.empty();
        }
    }

    private static String shell(Path path) {
        return "'" + path.toString().replace("'", "'\\''") + "'";
    }
}
