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
import java.util.List;
import java.util.Set;

/**
 * Brings unlogged relations through a crash of a server that only runs our statements. A recovery empties every
 * relation that has an init fork, since it cannot know which of its pages were written. We can: the sessions are
 * read-only, which leaves the indexes that we ask them to work on. So those are copied beforehand and put back, and the
 * init forks are hidden for the time of the recovery. No file with rows is ever moved, and each step can be repeated.
 */
final class UnloggedRelations {
    /** A note that holds the control file as it was at the clean stop. It is written once all copies are durable. */
    static final String NOTE = "unlogged";

    private static final String INIT = "_init";

    /** PostgreSQL takes this for no fork's name. */
    private static final String HIDDEN_INIT = "_init.coldvac";

    /** {@code files} are the names of its forks' segments, without the init fork. */
    private record Relation(RelFileLocator locator, Path directory, List<String> files) {
        Path fork(String suffix) {
            return directory.resolve(Integer.toUnsignedString(locator.relNumber()) + suffix);
        }
    }

    private final Storage storage;
    private final ClusterLayout layout;
    private final Path notes;
    private final List<Relation> relations = new ArrayList<>();

    UnloggedRelations(Storage storage, ClusterLayout layout, PgVersion version) {
        this.storage = storage;
        this.layout = layout;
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

    /** Before the server starts. {@code changed} has the relations that the statements may write to. */
    void save(ServerSite site, ControlFile control, Set<RelFileLocator> changed) throws IOException {
        for (Relation relation : relations) {
            for (String name : changed.contains(relation.locator()) ? relation.files() : List.<String>of()) {
                Path file = relation.directory().resolve(name);
                storage.create(copyOf(relation, file), file).close();
                overwrite(copyOf(relation, file), file);
            }
        }
        storage.syncDirectory(notes);
        site.note(NOTE, control.toSector());
    }

    /** After a crash: makes the relations what they were at the clean stop, and keeps a recovery from finding them. */
    void shelter() throws IOException {
        for (Relation relation : relations) {
            if (isFile(copyOf(relation, relation.fork("")))) {
                putBack(relation);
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
