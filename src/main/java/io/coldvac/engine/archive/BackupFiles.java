package io.coldvac.engine.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names that pg_basebackup gives its output, and the two small files that it adds to a data directory. */
public final class BackupFiles {
    public static final String WAL = "pg_wal";
    public static final String TABLESPACES = "pg_tblspc";
    public static final String MANIFEST = "backup_manifest";

    private static final String TABLESPACE_MAP = "tablespace_map";
    private static final int MAX_TEXT_BYTES = 1 << 20;
    private static final Pattern ARCHIVE = Pattern.compile("(.+?)\\.(tar(\\.(gz|zst|zstd|lz4|bz2))?|tgz|tzst|zip)");
    private static final Pattern MAP_LINE = Pattern.compile("^(\\d{1,10}) ", Pattern.MULTILINE);
    private static final Pattern SEGMENT = Pattern.compile("[0-9A-F]{24}");

    private BackupFiles() {}

    /** An archive's name without its endings: {@code base}, {@code pg_wal} or a tablespace's OID. */
    public static Optional<String> stem(String fileName) {
        Matcher name = ARCHIVE.matcher(fileName);
        return name.matches() ? Optional.of(requireNonNull(name.group(1))) : Optional.empty();
    }

    /** The names of the WAL segments in a directory, if there is one. */
    public static List<String> walSegments(Path directory) throws IOException {
        try (Stream<Path> files = Files.isDirectory(directory) ? Files.list(directory) : Stream.empty()) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(SEGMENT.asMatchPredicate())
                    .toList();
        }
    }

    /** The OIDs of the tablespaces that the backup has and that are not in its data directory yet. */
    public static List<String> missingTablespaces(Path dataDirectory) throws IOException {
        return MAP_LINE.matcher(text(dataDirectory.resolve(TABLESPACE_MAP)))
                .results()
                .map(line -> requireNonNull(line.group(1)))
                .filter(oid ->
                        !Files.isDirectory(dataDirectory.resolve(TABLESPACES).resolve(oid)))
                .toList();
    }

    /**
     * Removes the map once every tablespace lies inside the data directory. PostgreSQL would follow it and replace
     * them by links to where they were on the server.
     */
    public static void dropMapIfComplete(Path dataDirectory) throws IOException {
        Path map = dataDirectory.resolve(TABLESPACE_MAP);
        if (!Files.isDirectory(map) && missingTablespaces(dataDirectory).isEmpty()) {
            Files.deleteIfExists(map);
        }
    }

    /** Whether this is a tablespace's location, which has one directory for each version that uses it. */
    public static boolean isTablespace(Path directory) throws IOException {
        try (var versions = Files.newDirectoryStream(directory, "PG_[0-9]*_[0-9]*")) {
            return versions.iterator().hasNext();
        }
    }

    private static String text(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_TEXT_BYTES), ISO_8859_1);
        }
    }
}
