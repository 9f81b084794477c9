package io.coldvac.engine.server;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.FileUsers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Looks for a server that postmaster.pid does not give away. A copy has its original's file, so that file has to go.
 * But a server in a container notes a path and a process id that mean nothing here, and looks just like that.
 */
final class OtherServers {
    private static final Duration SHUTDOWN_TIME = Duration.ofSeconds(70);
    private static final Duration POLL = Duration.ofMillis(50);

    private OtherServers() {}

    /** Gives a server of ours the time to shut down, which it does by itself once coldvac has gone. */
    static void awaitEnd(Path dataDirectory) {
        Instant limit = Instant.now().plus(SHUTDOWN_TIME);
        while (Instant.now().isBefore(limit)
                && ProcessHandle.allProcesses().anyMatch(process -> isServerOn(dataDirectory, process))) {
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    static void requireNone(Path dataDirectory) throws IOException {
        ProcessHandle.allProcesses()
                .filter(process -> isServerOn(dataDirectory, process))
                .findFirst()
                .ifPresent(process -> {
                    throw new ColdvacException(
                            ErrorCode.SERVER_RUNNING,
                            "PostgreSQL is running on these files (process " + process.pid()
                                    + "), perhaps in a container or under another path. Stop it first.");
                });
        if (Files.exists(dataDirectory.resolve("postmaster.pid"))) {
            requireNoOpenFile(dataDirectory);
        }
    }

    /** From another container no process shows. But a server keeps WAL open, and its launchers keep a catalog. */
    private static void requireNoOpenFile(Path dataDirectory) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path directory : List.of(dataDirectory.resolve("pg_wal"), dataDirectory.resolve("global"))) {
            try (Stream<Path> entries = Files.isDirectory(directory) ? Files.list(directory) : Stream.empty()) {
                entries.filter(file -> String.valueOf(file.getFileName()).matches("[0-9A-F]+"))
                        .forEach(files::add);
            }
        }
        FileUsers.firstOpen(files, dataDirectory.resolve("global/pg_filenode.map"))
                .ifPresent(file -> {
                    throw new ColdvacException(
                            ErrorCode.SERVER_RUNNING,
                            "Another process has " + file + " open, so PostgreSQL may be running on these files in a"
                                    + " container. Stop it first, or wait for whatever reads them to end.");
                });
    }

    /** Each of a server's processes works in the data directory, also one that has outlived its postmaster. */
    private static boolean isServerOn(Path dataDirectory, ProcessHandle process) {
        Path entry = Path.of("/proc", Long.toString(process.pid()));
        try {
            return Files.isSameFile(entry.resolve("cwd"), dataDirectory)
                    && Files.readString(entry.resolve("comm")).strip().matches("postgres|postmaster");
        } catch (IOException goneOrAnothers) {
            return false;
        }
    }
}
