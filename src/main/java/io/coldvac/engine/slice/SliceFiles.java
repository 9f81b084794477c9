package io.coldvac.engine.slice;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.relation.RelationFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists files of a cluster by the paths that they have in a slice, where a tablespace is a plain directory. */
final class SliceFiles {
    /** Slots and transaction status. Their being empty says something too, so each is listed in the manifest. */
    static final List<String> STATUS_DIRECTORIES =
            List.of("pg_xact", "pg_multixact/offsets", "pg_multixact/members", "pg_twophase", "pg_replslot");

    private static final String FILE_NODE_MAP = "pg_filenode.map";
    private static final Pattern SEGMENT = Pattern.compile("[0-9A-F]{4,15}");

    /** Not pg_settings as a whole: the configuration can hold passwords. */
    private static final List<String> SETTINGS = List.of(
            "autovacuum_freeze_max_age",
            "autovacuum_multixact_freeze_max_age",
            "autovacuum_vacuum_max_threshold",
            "autovacuum_vacuum_scale_factor",
            "autovacuum_vacuum_threshold",
            "vacuum_defer_cleanup_age",
            "vacuum_failsafe_age",
            "vacuum_freeze_min_age",
            "vacuum_freeze_table_age",
            "vacuum_multixact_failsafe_age",
            "vacuum_multixact_freeze_min_age",
            "vacuum_multixact_freeze_table_age",
            "vacuum_truncate");

    private final Storage storage;
    private final Cluster cluster;

    SliceFiles(Storage storage, Cluster cluster) {
        this.storage = storage;
        this.cluster = cluster;
    }

    static List<RelationFile> relationsOf(List<Table> tables) {
        return tables.stream()
                .flatMap(table -> Stream.concat(
                        Stream.of(table.file()), table.indexes().stream().map(Index::file)))
                .toList();
    }

    /** Every segment of every fork that a vacuum reads or writes, of the tables and their indexes. */
    Map<String, Path> ofTables(List<Table> tables) throws IOException {
        Map<String, Path> files = new LinkedHashMap<>();
        for (RelationFile relation : relationsOf(tables)) {
            for (ForkType fork : ForkType.values()) {
                addFork(files, relation, fork);
            }
        }
        return files;
    }

    /** What the engine reads to find the tables and to judge their rows. */
    Map<String, Path> ofContext(Database database) throws IOException {
        Map<String, Path> files = new LinkedHashMap<>();
        String databaseDirectory = parent(pathOf(new RelFileLocator(database.tablespace(), database.oid(), 0)));
        files.put(
                databaseDirectory + "/" + FILE_NODE_MAP,
                cluster.layout()
                        .directory(database.tablespace(), database.oid())
                        .resolve(FILE_NODE_MAP));
        List<String> names = new ArrayList<>(List.of("PG_VERSION", ControlFile.PATH, "global/" + FILE_NODE_MAP));
        for (String directory : STATUS_DIRECTORIES) {
            storage.list(cluster.layout().inside(directory)).stream()
                    .filter(SEGMENT.asMatchPredicate().and(_ -> !directory.equals("pg_replslot")))
                    .forEach(name -> names.add(directory + "/" + name));
        }
        cluster.horizon().slots().forEach(slot -> names.add("pg_replslot/" + slot.name() + "/state"));
        names.forEach(name -> files.put(name, cluster.layout().inside(name)));
        for (RelationFile catalog : cluster.catalogFiles(database)) {
            addFork(files, catalog, ForkType.MAIN);
        }
        return files;
    }

    /** A postgresql.conf with those of the cluster's settings that bear on a vacuum. */
    byte[] settings() {
        StringBuilder lines = new StringBuilder();
        for (String name : SETTINGS) {
            cluster.settings()
                    .text(name)
                    .ifPresent(value -> lines.append(name + " = '" + value.replace("'", "''") + "'\n"));
        }
        return lines.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Empty for a name at the top. */
    static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    String pathOf(RelFileLocator locator) {
        return locator.relativePath(cluster.control().version());
    }

    private void addFork(Map<String, Path> files, RelationFile relation, ForkType fork) {
        String directory = parent(pathOf(relation.locator()));
        long segments = relation.segmentSizes(storage, fork).count();
        if (segments == 0 && fork == ForkType.MAIN) {
            throw ColdvacException.io(
                            "read",
                            relation.path(),
                            new NoSuchFileException(relation.path().toString()))
                    .prefixed(relation.name() + ": ");
        }
        for (int segment = 0; segment < segments; segment++) {
            Path file = relation.segmentPath(fork, segment);
            files.put(directory + "/" + file.getFileName(), file);
        }
    }
}
