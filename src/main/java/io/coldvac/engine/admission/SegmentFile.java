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
import io.coldvac.engine.layout.DatabaseDirectory;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.work.Workers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One file of a relation, known by its name alone: the catalogs may be of another moment than the files.
 *
 * @param suffix the fork's and the segment's part of the name
 * @param logged whether its pages' LSNs are real; an unlogged index counts its own
 */
record SegmentFile(
        RelFileLocator locator, String suffix, boolean main, int segment, boolean logged, Path path, long bytes) {
    private static final Pattern NAME = Pattern.compile("(\\d+)((_fsm|_vm|_init)?(?:\\.([1-9]\\d{0,4}))?)");

    String relativePath(PgVersion version) {
        return locator.relativePath(version) + suffix;
    }

    /** Every such file that has contents, but for those of temporary relations. */
    static List<SegmentFile> listAll(Storage storage, ClusterLayout layout, PgVersion version, WorkControl work) {
        List<SegmentFile> files = new ArrayList<>();
        for (DatabaseDirectory database : DatabaseDirectory.allIn(storage, layout, version)) {
            files.addAll(list(storage, layout, database, work));
        }
        return files;
    }

    private static List<SegmentFile> list(
            Storage storage, ClusterLayout layout, DatabaseDirectory database, WorkControl work) {
        Path directory;
        try {
            directory = database.path(layout);
        } catch (ColdvacException e) {
            // Those are not known to be this cluster's files. A job that wants them gets the same error.
            if (e.code() == ErrorCode.LINK_NOT_ALLOWED) {
                return List.of();
            }
            throw e;
        }
        List<String> names = DatabaseDirectory.namesIn(storage, directory);
        Set<String> present = new HashSet<>(names);
        @Nullable SegmentFile[] files = new SegmentFile[names.size()];
        Workers.run(work, FutureSurvey.MOST_HELPERS, files.length, i -> {
            Matcher parts = NAME.matcher(names.get(i));
            if (!parts.matches() || !ClusterLayout.isOid(requireNonNull(parts.group(1)))) {
                return;
            }
            Path path = directory.resolve(names.get(i));
            FileStatus status = SmallFiles.status(storage, path).orElse(null);
            if (status != null && status.type() == FileStatus.Type.FILE && status.size() > 0) {
                files[i] = new SegmentFile(
                        database.locator(requireNonNull(parts.group(1))),
                        requireNonNull(parts.group(2)),
                        parts.group(3) == null,
                        parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4)),
                        "_init".equals(parts.group(3)) || !present.contains(parts.group(1) + "_init"),
                        path,
                        status.size());
            }
        });
        return Arrays.stream(files).filter(Objects::nonNull).toList();
    }
}
