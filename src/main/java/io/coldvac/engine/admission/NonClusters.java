package io.coldvac.engine.admission;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.settings.ConfigLine;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Recognises what people hand over in place of a data directory. */
final class NonClusters {
    private static final int HEAD_BYTES = 1024;
    private static final int MAX_CONFIG_BYTES = 1 << 20;

    /** Enough to find {@code 18/docker} or {@code 16/main} without walking a whole disk. */
    private static final int MAX_ENTRIES_SEARCHED = 50;

    /** By a socket of its own: on the default port another server may answer, and would get the dump. */
    private static final String CONNECTION = " -h \"$PWD/restored\" -U postgres -d postgres ";

    private static final String PG_RESTORE = "pg_restore" + CONNECTION + "--no-owner --no-acl ";

    private NonClusters() {}

    static Refusal file(Storage storage, Path file) {
        String head = SmallFiles.text(storage, file, HEAD_BYTES);
        if (head.startsWith("PGDMP")) {
            return dump(file, PG_RESTORE);
        }
        if (head.contains("-- PostgreSQL database")) {
            return dump(file, "psql" + CONNECTION + "-f ");
        }
        return notACluster(
                file + " is a file, not a data directory. If it is an archive of one, unpack it or upload it.");
    }

    /** For a directory that has no control file. */
    static Refusal directory(Storage storage, Path directory) {
        List<String> names = SmallFiles.list(storage, directory);
        if (names.contains("toc.dat")) {
            return dump(directory, PG_RESTORE);
        }
        if (names.stream().anyMatch(name -> name.startsWith("base.tar"))) {
            return tarBackup(directory, names);
        }
        String lacks = directory + " is not a data directory: it has no " + ControlFile.PATH + ". ";
        if (SmallFiles.exists(storage, directory.resolve(ControlFile.PATH + ".old"))) {
            return notACluster(lacks + "pg_upgrade has renamed it and moved on to a new cluster; name that one.");
        }
        List<Path> candidates = new ArrayList<>(configuredDirectory(storage, directory));
        search(storage, directory, 2, candidates);
        if (!candidates.isEmpty()) {
            return notACluster(lacks + "Did you mean "
                    + candidates.stream().map(Path::toString).collect(Collectors.joining(" or ")) + "?");
        }
        return notACluster(lacks
                + (names.contains("PG_VERSION")
                        ? "Copy the data directory again, whole."
                        : "Name the directory that holds PG_VERSION, base and global."));
    }

    static Refusal notACluster(String message) {
        return new Refusal(ClusterState.NOT_A_CLUSTER, ErrorCode.NOT_A_CLUSTER, message);
    }

    private static Refusal dump(Path dump, String restore) {
        return new Refusal(
                ClusterState.NOT_A_CLUSTER,
                ErrorCode.LOGICAL_DUMP,
                dump
                        + " was made by pg_dump. A dump holds no dead rows, so it has nothing to vacuum. To freeze its data,"
                        + " restore it into a new cluster and stop that:"
                        + Remedies.script(List.of(
                                "initdb -U postgres -D restored",
                                "pg_ctl start -w -D restored -l restored.log -o '-c listen_addresses= -k .'",
                                restore + Remedies.quote(dump),
                                "pg_ctl stop -w -m fast -D restored")));
    }

    private static Refusal tarBackup(Path directory, List<String> names) {
        Path data = directory.resolve("data");
        List<String> commands = new ArrayList<>(List.of("mkdir -m 700 " + Remedies.quote(data)));
        for (String archive : List.of("base.tar", "pg_wal.tar")) {
            Path target = archive.equals("base.tar") ? data : data.resolve("pg_wal");
            names.stream()
                    .filter(name -> name.startsWith(archive))
                    .findFirst()
                    .ifPresent(name -> commands.add("tar " + (name.endsWith(".lz4") ? "-I lz4 " : "") + "-xf "
                            + Remedies.quote(directory.resolve(name)) + " -C " + Remedies.quote(target)));
        }
        boolean tablespaces = names.stream().anyMatch(name -> name.matches("\\d+\\.tar.*"));
        return new Refusal(
                ClusterState.NOT_A_CLUSTER,
                ErrorCode.BASE_BACKUP,
                directory + " holds the archives of a pg_basebackup, which has to be unpacked and then recovered. "
                        + (tablespaces
                                ? "Unpack each numbered archive into a new directory, and put that path into"
                                        + " tablespace_map. "
                                : "")
                        + "Run this, and give coldvac " + data + " for the next step:" + Remedies.script(commands));
    }

    /** Debian keeps the configuration apart, and the server's own -D names that directory. */
    private static List<Path> configuredDirectory(Storage storage, Path directory) {
        Path file = directory.resolve("postgresql.conf");
        if (!SmallFiles.is(FileStatus.Type.FILE, storage, file)) {
            return List.of();
        }
        return ConfigLine.parse(
                        SmallFiles.bytes(storage, file, MAX_CONFIG_BYTES).array())
                .filter(line ->
                        line.name().equals("data_directory") && line.value().matches("\\P{Cc}+"))
                .map(line -> directory.resolve(line.value()))
                .toList();
    }

    private static void search(Storage storage, Path directory, int depth, List<Path> found) {
        try {
            for (String name :
                    storage.list(directory).stream().limit(MAX_ENTRIES_SEARCHED).toList()) {
                Path child = directory.resolve(name);
                if (SmallFiles.is(FileStatus.Type.DIRECTORY, storage, child)) {
                    if (hasControlFile(storage, child)) {
                        found.add(child);
                    } else if (depth > 1) {
                        search(storage, child, depth - 1, found);
                    }
                }
            }
        } catch (IOException | InvalidPathException e) {
            // Such as lost+found, or a name that the JVM's locale cannot spell. The search is only for a hint.
        }
    }

    private static boolean hasControlFile(Storage storage, Path directory) {
        try {
            return storage.status(directory.resolve(ControlFile.PATH)).isPresent();
        } catch (IOException e) {
            return false;
        }
    }
}
