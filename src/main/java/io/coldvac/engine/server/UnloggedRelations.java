package io.coldvac.engine.server;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.DatabaseDirectory;
import io.coldvac.engine.layout.ServerTraces;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * Brings unlogged relations through a crash of a server that only runs our statements. A recovery empties every
 * relation that has an init fork, since it cannot know which of its pages were written. We can: the sessions are
 * read-only, which leaves the indexes that we ask them to work on, and the tables' {@link UnsettledPages}. So those are
 * copied beforehand and put back, and the init forks are hidden for the time of the recovery. No file with rows is ever
 * moved, and each step can be repeated.
 */
final class UnloggedRelations {
    /** A note that holds the control file as it was at the clean stop. It is written once all copies are durable. */
    static final String NOTE = "unlogged";

    private static final String INIT = "_init";

    /** PostgreSQL takes this for no fork's name. */
    private static final String HIDDEN_INIT = "_init.coldvac";

    private static final String VISIBILITY_MAP = "_vm";
    private static final String FREE_SPACE_MAP = "_fsm";

    /** {@code files} are the names of its forks' segments, without the init fork. */
    private record Relation(RelFileLocator locator, Path directory, List<String> files) {
        Path fork(String suffix) {
            return directory.resolve(Integer.toUnsignedString(locator.relNumber()) + suffix);
        }

        /** Of the main fork. */
        Path segment(int number) {
            return fork(number == 0 ? "" : "." + number);
        }
    }

    private final Storage storage;
    private final ClusterLayout layout;
    private final Path notes;
    private final UnsettledPages unsettled;
    private final List<Relation> relations = new ArrayList<>();

    UnloggedRelations(Storage storage, ClusterLayout layout, PgVersion version) {
        this.storage = storage;
        this.layout = layout;
        unsettled = new UnsettledPages(storage);
        notes = layout.dataDirectory().resolve(ServerTraces.DIRECTORY);
        DatabaseDirectory.allIn(storage, layout, version).forEach(this::find);
    }

    private void find(DatabaseDirectory database) {
        Path directory = database.path(layout);
        DatabaseDirectory.namesIn(storage, directory).stream()
                .collect(groupingBy(name -> name.split("[_.]", 2)[0], toCollection(ArrayList::new)))
                .forEach((number, files) -> {
                    if (ClusterLayout.isOid(number) && files.removeAll(List.of(number + INIT, number + HIDDEN_INIT))) {
                        relations.add(new Relation(database.locator(number), directory, files));
                    }
                });
    }

    boolean exist() {
        return !relations.isEmpty();
    }

    /**
     * Before the server starts.
     *
     * @param databases those with a statement, whose functions may read any table there
     * @param changed the relations that the statements may write to
     */
    void save(ServerSite site, ControlFile control, Set<Integer> databases, Set<RelFileLocator> changed)
            throws IOException {
        for (Relation relation : relations) {
            if (changed.contains(relation.locator())) {
                saveWhole(relation);
            } else if (databases.contains(relation.locator().database()) && isTable(relation)) {
                saveUnsettled(relation, control.segmentBlocks());
            }
        }
        storage.syncDirectory(notes);
        site.note(NOTE, control.toSector());
    }

    /** An index's init fork has its metapage. */
    private static boolean isTable(Relation relation) throws IOException {
        return Files.size(relation.fork(INIT)) == 0;
    }

    private void saveWhole(Relation relation) throws IOException {
        for (String name : relation.files()) {
            Path file = relation.directory().resolve(name);
            storage.create(copyOf(relation, file), file).close();
            overwrite(copyOf(relation, file), file);
        }
    }

    private void saveUnsettled(Relation table, int segmentBlocks) throws IOException {
        BitSet frozen = unsettled.frozenIn(table.fork(VISIBILITY_MAP));
        for (int number = 0; isFile(table.segment(number)); number++) {
            Path segment = table.segment(number);
            BitSet own = frozen.get(number * segmentBlocks, (number + 1) * segmentBlocks);
            unsettled.save(segment, own, pagesOf(table, segment));
        }
    }

    /** After a crash: makes the relations what they were at the clean stop, and keeps a recovery from finding them. */
    void shelter() throws IOException {
        for (Relation relation : relations) {
            if (isFile(copyOf(relation, relation.fork("")))) {
                putBack(relation);
            } else {
                putBackUnsettled(relation);
            }
        }
        renameInitForks(INIT, HIDDEN_INIT);
    }

    /** The statements remove no file, but may add a segment or a map. */
    private void putBack(Relation relation) throws IOException {
        for (String name : relation.files()) {
            Path file = relation.directory().resolve(name);
            if (isFile(copyOf(relation, file))) {
                overwrite(file, copyOf(relation, file));
            } else {
                storage.delete(file);
            }
        }
    }

    /** Pruning may also have written to the maps. A table is sound without them, and its next vacuum makes them anew. */
    private void putBackUnsettled(Relation table) throws IOException {
        for (int number = 0; isFile(table.segment(number)); number++) {
            Path segment = table.segment(number);
            if (isFile(pagesOf(table, segment))) {
                unsettled.putBack(segment, pagesOf(table, segment));
                Files.deleteIfExists(table.fork(VISIBILITY_MAP));
                Files.deleteIfExists(table.fork(FREE_SPACE_MAP));
            }
        }
    }

    /**
     * Undoes the hiding. A recovery has also restarted the counter that unlogged GiST pages take their LSNs from, by
     * which a scan tells whether a page was split. It has to stay ahead of the pages that were kept.
     */
    void release() throws IOException {
        renameInitForks(HIDDEN_INIT, INIT);
        Path file = layout.inside(ControlFile.PATH);
        ControlFile now = readControl(file);
        long before = readControl(notes.resolve(NOTE)).unloggedLsn();
        if (now.unloggedLsn() < before) {
            try (StorageFile control = storage.open(file, true)) {
                control.write(MemorySegment.ofArray(now.withUnloggedLsn(before).toSector()), 0);
                control.sync();
            }
        }
    }

    private void renameInitForks(String from, String to) throws IOException {
        for (Relation relation : relations) {
            if (isFile(relation.fork(from))) {
                storage.rename(relation.fork(from), relation.fork(to));
            }
        }
        for (Path directory :
                relations.stream().map(Relation::directory).distinct().toList()) {
            storage.syncDirectory(directory);
        }
    }

    private ControlFile readControl(Path file) throws IOException {
        return ControlFile.parse(storage.readBytes(file, ControlFile.SECTOR_BYTES));
    }

    private Path copyOf(Relation relation, Path file) {
        RelFileLocator at = relation.locator();
        return notes.resolve("%x-%x-%s".formatted(at.tablespace(), at.database(), file.getFileName()));
    }

    private Path pagesOf(Relation table, Path segment) {
        return Path.of(copyOf(table, segment) + ".pages");
    }

    /** In place, so that the file keeps its owner. */
    private void overwrite(Path target, Path source) throws IOException {
        try (OutputStream out = Files.newOutputStream(target, WRITE, TRUNCATE_EXISTING, NOFOLLOW_LINKS);
                StorageFile written = storage.open(target, true)) {
            Files.copy(source, out);
            written.sync();
        }
    }

    private static boolean isFile(Path path) {
        return Files.isRegularFile(path, NOFOLLOW_LINKS);
    }
}
