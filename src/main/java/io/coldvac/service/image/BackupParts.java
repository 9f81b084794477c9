package io.coldvac.service.image;

import io.coldvac.engine.archive.BackupFiles;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.server.BackupLabel;
import io.coldvac.service.image.store.Image;
import io.coldvac.service.image.store.ImageStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The archives of pg_basebackup that can follow base.tar into a stored image: its WAL and its tablespaces. */
public final class BackupParts {
    private BackupParts() {}

    /** The file names of the archives that an uploaded base backup still lacks. */
    public static List<String> missing(Image image) {
        Path data = image.location().dataDirectory();
        List<String> stems;
        try {
            stems = new ArrayList<>(BackupFiles.missingTablespaces(data));
            BackupLabel.read(data)
                    .filter(start -> !Files.exists(data.resolve(BackupFiles.WAL).resolve(start.segment())))
                    .ifPresent(_ -> stems.add(BackupFiles.WAL));
        } catch (IOException e) {
            throw ColdvacException.io("read", data, e);
        }
        return stems.stream().map(stem -> stem + ".tar").toList();
    }

    /** Tells which archives are missing, and how to send them. */
    static Optional<String> whatIsMissing(Image image, String url) {
        List<String> archives = missing(image);
        return archives.isEmpty()
                ? Optional.empty()
                : Optional.of("Some of the backup's archives have not arrived. Send them first:"
                        + archives.stream()
                                .map(archive -> "\n  curl -T " + archive + " " + url + "/parts/")
                                .collect(Collectors.joining()));
    }

    /** Where in the image the content of an archive with this file name belongs. */
    public static Path placeOf(Image image, String fileName) throws IOException {
        Path data = image.location().dataDirectory();
        if (image.kind() != Image.Kind.STORED || BackupLabel.read(data).isEmpty()) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "Image " + ImageStore.quote(image.name())
                            + " takes no further archives: only an uploaded base backup "
                            + "does, until it is recovered. Upload all the archives together as a new image.");
        }
        String stem = BackupFiles.stem(fileName).orElse(fileName);
        List<String> tablespaces = BackupFiles.missingTablespaces(data);
        if (stem.equals(BackupFiles.WAL)) {
            return data.resolve(BackupFiles.WAL);
        }
        if (tablespaces.contains(stem)) {
            return data.resolve(BackupFiles.TABLESPACES).resolve(stem);
        }
        throw new ColdvacException(
                ErrorCode.INVALID_REQUEST,
                "This backup has no place for " + ImageStore.quote(fileName) + ". It takes pg_wal.tar"
                        + tablespaces.stream().map(oid -> ", " + oid + ".tar").collect(Collectors.joining())
                        + ", compressed or not, under the name that pg_basebackup gave it.");
    }

    /** Moves an unpacked archive in. Cut short, it leaves whole files only, and can be repeated. */
    public static void install(Image image, Path content, Path place) throws IOException {
        Path data = image.location().dataDirectory();
        if (place.endsWith(BackupFiles.WAL)) {
            mergeWal(content, place);
        } else if (BackupFiles.isTablespace(content)) {
            Files.createDirectories(data.resolve(BackupFiles.TABLESPACES));
            Files.move(content, place, StandardCopyOption.ATOMIC_MOVE);
            BackupFiles.dropMapIfComplete(data);
        } else {
            throw new ColdvacException(
                    ErrorCode.INVALID_ARCHIVE,
                    "The archive is no tablespace: it has no PG_<version> directory at its top. Send the file as "
                            + "pg_basebackup wrote it.");
        }
    }

    private static void mergeWal(Path content, Path wal) throws IOException {
        Path top = Files.isDirectory(content.resolve(BackupFiles.WAL)) ? content.resolve(BackupFiles.WAL) : content;
        if (BackupFiles.walSegments(top).isEmpty()) {
            throw new ColdvacException(
                    ErrorCode.INVALID_ARCHIVE,
                    "The archive holds no WAL segment. Send the file as pg_basebackup wrote it.");
        }
        merge(top, wal);
    }

    private static void merge(Path from, Path to) throws IOException {
        if (!Files.isDirectory(from) || !Files.isDirectory(to, LinkOption.NOFOLLOW_LINKS)) {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
            return;
        }
        try (Stream<Path> content = Files.list(from)) {
            for (Path child : content.toList()) {
                merge(child, to.resolve(from.relativize(child)));
            }
        }
    }
}
