package io.coldvac.engine.admission;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One file of a relation, known by its name alone: the catalogs may be of another moment than the files.
 *
 * @param suffix the fork's and the segment's part of the name
 * @param logged whether its pages' LSNs are real; an unlogged index counts its own
 */
record SegmentFile(
        RelFileLocator locator, String suffix, boolean main, int segment, boolean logged, Path path, long bytes) {
    private static final Pattern OID = Pattern.compile("[1-9]\\d{0,9}");
    private static final Pattern NAME = Pattern.compile("(\\d+)((_fsm|_vm|_init)?(?:\\.([1-9]\\d{0,4}))?)");

    String relativePath(PgVersion version) {
        return locator.relativePath(version) + suffix;
    }

    /** Every such file that has contents, but for those of temporary relations. */
    static List<SegmentFile> listAll(Storage storage, ClusterLayout layout, PgVersion version) {
        List<SegmentFile> files = new ArrayList<>();
        addDatabase(storage, layout, RelFileLocator.GLOBAL_TABLESPACE, 0, files);
        addTablespace(storage, layout, RelFileLocator.DEFAULT_TABLESPACE, layout.inside("base"), files);
        layout.tablespaces()
                .forEach((oid, place) -> addTablespace(
                        storage, layout, oid, layout.follow(place.resolve(version.tablespaceDirectory())), files));
        return files;
    }

    private static void addTablespace(
            Storage storage, ClusterLayout layout, int tablespace, Path directory, List<SegmentFile> files) {
        for (String name : namesIn(storage, directory)) {
            if (isOid(name)) {
                addDatabase(storage, layout, tablespace, Integer.parseUnsignedInt(name), files);
            }
        }
    }

    private static void addDatabase(
            Storage storage, ClusterLayout layout, int tablespace, int database, List<SegmentFile> files) {
        Path directory;
        try {
            directory = layout.directory(tablespace, database);
        } catch (ColdvacException e) {
            // Those are not known to be this cluster's files. A job that wants them gets the same error.
            if (e.code() == ErrorCode.LINK_NOT_ALLOWED) {
                return;
            }
            throw e;
        }
        List<String> names = namesIn(storage, directory);
        Set<String> present = new HashSet<>(names);
        for (String name : names) {
            Matcher parts = NAME.matcher(name);
            if (!parts.matches() || !isOid(requireNonNull(parts.group(1)))) {
                continue;
            }
            Path path = directory.resolve(name);
            SmallFiles.status(storage, path)
                    .filter(status -> status.type() == FileStatus.Type.FILE && status.size() > 0)
                    .ifPresent(status -> files.add(new SegmentFile(
                            new RelFileLocator(
                                    tablespace, database, Integer.parseUnsignedInt(requireNonNull(parts.group(1)))),
                            requireNonNull(parts.group(2)),
                            parts.group(3) == null,
                            parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4)),
                            "_init".equals(parts.group(3)) || !present.contains(parts.group(1) + "_init"),
                            path,
                            status.size())));
        }
    }

    private static boolean isOid(String name) {
        return OID.matcher(name).matches() && Long.parseLong(name) < 1L << Integer.SIZE;
    }

    private static List<String> namesIn(Storage storage, Path directory) {
        return SmallFiles.is(FileStatus.Type.DIRECTORY, storage, directory)
                ? SmallFiles.list(storage, directory)
                : List.of();
    }
}
