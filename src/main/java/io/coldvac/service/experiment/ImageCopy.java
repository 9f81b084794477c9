package io.coldvac.service.experiment;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.archive.TreeSync;
import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.settings.Settings;
import io.coldvac.engine.work.WorkControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Copies of a cluster that lack the tables which an experiment does not touch. Nothing in a copy is a link. */
final class ImageCopy {
    private static final Pattern RELATION_FILE = Pattern.compile("(\\d+)(_[a-z]+)?(\\.\\d+)?");

    private final Storage storage;
    /** Where each file or directory comes from, by its place in the copy. A directory sorts before its content. */
    private final SortedMap<Path, Path> sources = new TreeMap<>();

    private final Set<Path> omitted = new HashSet<>();
    private final ClusterLayout layout;
    private final long deferCleanupAge;
    private long bytes;

    ImageCopy(Storage storage, Cluster cluster, List<Table> wanted) throws IOException {
        this.storage = storage;
        layout = cluster.layout();
        deferCleanupAge = cluster.settings().integer(Settings.DEFER_CLEANUP_AGE, 0);
        // A slice is no larger than it has to be, and has to stay whole.
        if (cluster.slice().isEmpty()) {
            for (Database database : cluster.databases()) {
                cluster.tables(database).stream()
                        .filter(table -> !table.isSystemCatalog())
                        .flatMap(ImageCopy::files)
                        .forEach(omitted::add);
            }
            wanted.stream().flatMap(ImageCopy::files).forEach(omitted::remove);
        }
        add(Path.of(""), layout.dataDirectory());
    }

    /** Makes a durable copy, so that a run's syncs do not pay for it. */
    void copyTo(Path target, WorkControl control) throws IOException {
        Path parent = requireNonNull(target.getParent());
        if (storage.usableBytes(parent) < bytes) {
            throw new ColdvacException(
                    ErrorCode.DISK_FULL,
                    "An experiment needs " + (bytes >> 20) + " MB for its copy of the image. Free that much under "
                            + "coldvac.home, or try a smaller table.");
        }
        try (TreeSync sync = new TreeSync(storage, parent)) {
            writeFiles(target, control);
            sync.sync(target);
        }
    }

    private void writeFiles(Path target, WorkControl control) throws IOException {
        for (Map.Entry<Path, Path> entry : sources.entrySet()) {
            control.checkCancelled();
            Path place = target.resolve(entry.getKey());
            if (Files.isDirectory(entry.getValue())) {
                Trees.createPrivate(place);
            } else {
                Files.copy(entry.getValue(), place);
            }
        }
        // The copy lacks whatever configuration lies outside the image, and must have the same horizon all the same.
        Files.writeString(
                target.resolve("postgresql.auto.conf"),
                "\n" + Settings.DEFER_CLEANUP_AGE + " = " + deferCleanupAge + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    private static Stream<Path> files(Table table) {
        return Stream.concat(Stream.of(table.file()), table.indexes().stream().map(Index::file))
                .map(RelationFile::path);
    }

    private void add(Path place, Path source) throws IOException {
        FileStatus status = storage.status(source).orElse(null);
        if (status == null) {
            return;
        }
        switch (status.type()) {
            case FILE -> {
                Matcher name = RELATION_FILE.matcher(String.valueOf(source.getFileName()));
                if (!name.matches() || !omitted.contains(source.resolveSibling(requireNonNull(name.group(1))))) {
                    sources.put(place, source);
                    bytes += status.size();
                }
            }
            case DIRECTORY -> {
                sources.put(place, source);
                for (String name : storage.list(source)) {
                    add(place.resolve(name), realPlace(place.resolve(name), source.resolve(name)));
                }
            }
            // The layout has resolved the links that a vacuum needs. Others, such as a log directory's, are left out.
            case LINK, OTHER -> {}
        }
    }

    private Path realPlace(Path place, Path source) {
        String name = place.toString();
        if (name.equals("pg_wal")) {
            return layout.walDirectory();
        }
        if (name.matches("pg_tblspc/[1-9]\\d*")) {
            return layout.tablespaces()
                    .getOrDefault(Integer.parseUnsignedInt(name.substring("pg_tblspc/".length())), source);
        }
        return name.matches("base(/\\d+)?|global|pg_(xact|multixact|replslot|tblspc)") ? layout.inside(name) : source;
    }
}
