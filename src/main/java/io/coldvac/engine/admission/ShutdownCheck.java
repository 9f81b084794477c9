package io.coldvac.engine.admission;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ServerTraces;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a cleanly stopped primary from a running, crashed or copied server, a base backup and a standby. */
final class ShutdownCheck {
    private static final int MAX_TEXT_BYTES = 8192;
    private static final Pattern FIRST_SEGMENT = Pattern.compile("START WAL LOCATION: \\S+ \\(file ([0-9A-F]{24})\\)");

    private final Storage storage;
    private final Path directory;
    private final ControlFile control;
    private final Path lockFile;

    ShutdownCheck(Storage storage, Path directory, ControlFile control) {
        this.storage = storage;
        this.directory = directory;
        this.control = control;
        lockFile = directory.resolve("postmaster.pid");
    }

    Optional<Refusal> refusal() {
        List<String> lock = has("postmaster.pid")
                ? SmallFiles.text(storage, lockFile, MAX_TEXT_BYTES).lines().toList()
                : List.of();
        boolean elsewhere = lock.size() > 1 && !isThisDirectory(lock.get(1));
        boolean unfinished = has(ServerTraces.DIRECTORY);
        boolean ours = unfinished
                && lock.size() > 1
                && (lock.getFirst().startsWith("-") || ServerTraces.has(storage, directory, ServerTraces.SQL));
        if (lock.size() > 1 && !elsewhere && !ours && isServer(lock.getFirst())) {
            return Optional.of(new Refusal(
                    ClusterState.RUNNING,
                    ErrorCode.SERVER_RUNNING,
                    "PostgreSQL is running on this directory (process "
                            + lock.getFirst().replace("-", "").strip() + "). Stop it first:"
                            + Remedies.script(List.of(Remedies.stop(directory)))));
        }
        if (unfinished) {
            return Optional.of(new Refusal(
                    ClusterState.CRASHED,
                    ErrorCode.RECOVERY_NEEDED,
                    "coldvac is running PostgreSQL on this directory, or was interrupted at that. Wait for it to end,"
                            + " or else " + replay()));
        }
        if (has("backup_label")) {
            return Optional.of(baseBackup());
        }
        if (has("standby.signal")
                || has("recovery.signal")
                || control.state() == ControlFile.STATE_SHUT_DOWN_IN_RECOVERY
                || control.state() == ControlFile.STATE_IN_ARCHIVE_RECOVERY) {
            return Optional.of(standby());
        }
        boolean clean = control.state() == ControlFile.STATE_SHUT_DOWN
                && control.redoLsn() == control.checkpointLsn()
                && control.minRecoveryPoint() == 0
                && control.backupStartPoint() == 0;
        if (clean && !has("postmaster.pid")) {
            return Optional.empty();
        }
        String what = elsewhere
                ? "It is a snapshot of a server that was running on " + lock.get(1) + ", or that server is running on"
                        + " these very files, under that path in a container. If so, stop it. For a snapshot, "
                : "The server crashed or was stopped in immediate mode, or these files were copied while it was"
                        + " running, or it is running on another machine or in a container. Once none is, ";
        return Optional.of(new Refusal(
                ClusterState.CRASHED,
                ErrorCode.NOT_CLEANLY_STOPPED,
                "The cluster was not shut down cleanly and needs crash recovery. " + what + replay()));
    }

    private Refusal baseBackup() {
        String label = SmallFiles.text(storage, directory.resolve("backup_label"), MAX_TEXT_BYTES);
        if (label.contains("INCREMENTAL FROM LSN")) {
            return new Refusal(
                    ClusterState.BASE_BACKUP,
                    ErrorCode.BASE_BACKUP,
                    "This is an incremental pg_basebackup, which holds only changed blocks. Set EARLIER to the backups"
                            + " that it builds on, oldest first, combine them, and give coldvac the result:"
                            + Remedies.script(
                                    List.of("pg_combinebackup -o combined $EARLIER " + Remedies.quote(directory))));
        }
        Matcher segment = FIRST_SEGMENT.matcher(label);
        boolean fromArchive = has("recovery.signal") || has("standby.signal");
        String wal = segment.find() && !has("pg_wal/" + segment.group(1))
                ? "Its WAL is not in pg_wal: " + (fromArchive ? "unless its restore_command fetches it, " : "")
                        + "unpack pg_wal.tar there, or copy the segments from " + segment.group(1)
                        + " on out of the archive. "
                : "";
        return new Refusal(
                ClusterState.BASE_BACKUP,
                ErrorCode.BASE_BACKUP,
                "This is a base backup, such as pg_basebackup makes, and is not consistent until its WAL is replayed. "
                        + wal + "To make it usable, " + replay());
    }

    private Refusal standby() {
        String what = has("recovery.signal") && !has("standby.signal")
                ? "This cluster is set up for archive recovery, which would replay WAL over the vacuumed pages. "
                : "This is a standby, which would replay its primary's WAL over the vacuumed pages. Vacuum the primary"
                        + " instead, and the standby follows. ";
        return new Refusal(
                ClusterState.STANDBY,
                ErrorCode.STANDBY,
                what + "To make it a cluster of its own, for good, " + replay());
    }

    /** The end of a sentence, and the command. */
    private String replay() {
        return "have PostgreSQL " + control.version().major() + " recover it:"
                + Remedies.script(List.of(Remedies.recover(directory)));
    }

    private boolean has(String name) {
        return SmallFiles.exists(storage, directory.resolve(name));
    }

    private boolean isThisDirectory(String recorded) {
        try {
            return storage.realPath(Path.of(recorded)).equals(directory);
        } catch (IOException | InvalidPathException e) {
            return false;
        }
    }

    /** Single-user mode records its id negated. Another user's process may not show its program. */
    private static boolean isServer(String processId) {
        try {
            return ProcessHandle.of(Math.abs((long) Integer.parseInt(processId.strip())))
                    .filter(process -> process.info()
                            .command()
                            .map(program -> program.contains("postgres") || program.contains("postmaster"))
                            .orElse(true))
                    .isPresent();
        } catch (NumberFormatException e) {
            return false;
        }
    }
}
