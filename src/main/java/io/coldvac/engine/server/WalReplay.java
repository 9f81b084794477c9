package io.coldvac.engine.server;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.admission.Assessment;
import io.coldvac.engine.admission.ClusterState;
import io.coldvac.engine.custody.Custody;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.ServerTraces;
import io.coldvac.engine.layout.TablespaceMap;
import io.coldvac.engine.settings.ServerSettings;
import io.coldvac.engine.settings.Settings;
import io.coldvac.engine.work.WorkControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Has PostgreSQL replay the WAL of a crashed cluster, a snapshot, a backup or a standby, and stop cleanly. */
public final class WalReplay {
    private static final Set<ClusterState> REPLAYABLE =
            Set.of(ClusterState.CRASHED, ClusterState.BASE_BACKUP, ClusterState.STANDBY);

    /**
     * The server recovers before it looks for its database, and shuts down cleanly when it finds none. So nothing that
     * the cluster's catalogs define is ever loaded, not even a locale.
     */
    private static final String NO_DATABASE = "coldvac opens no database";

    private static final List<String> TARGET_SETTINGS = List.of(
            "recovery_target",
            "recovery_target_name",
            "recovery_target_time",
            "recovery_target_xid",
            "recovery_target_lsn",
            "recovery_target_inclusive",
            "recovery_target_timeline");

    /** A target's time is read in the server's zone and order of day and month. */
    private static final List<String> TIME_SETTINGS = List.of("timezone", "datestyle", "timezone_abbreviations");

    private final Storage storage;
    private final ClusterLocation location;
    private final RunOptions options;

    public WalReplay(Storage storage, ClusterLocation location, RunOptions options) {
        this.storage = storage;
        this.location = location;
        this.options = options;
    }

    public static boolean isNeeded(ClusterState state) {
        return REPLAYABLE.contains(state);
    }

    /** Returns whether there was anything to do. Cancelling stops PostgreSQL, and a later call goes on. */
    public boolean run(WorkControl work) {
        if (!isNeeded(assess().state())) {
            return false;
        }
        try (Custody _ = Custody.exclusive(storage, location)) {
            runLocked(work);
            return true;
        }
    }

    /** For a caller that holds the exclusive lock. */
    void runLocked(WorkControl work) {
        try {
            tidy(work);
            // That may have been all that was left, or somebody else may have done it while the lock was theirs.
            Assessment found = assess();
            if (isNeeded(found.state())) {
                replay(found, work);
            }
        } catch (IOException e) {
            throw ColdvacException.io("recover", location.dataDirectory(), e);
        }
    }

    /** Puts back what an interrupted run has left out of place. */
    private void tidy(WorkControl work) throws IOException {
        Path data = storage.realPath(location.dataDirectory());
        ServerSite site = new ServerSite(storage, data);
        if (!site.isPrepared()) {
            return;
        }
        if (site.hasNote(ServerTraces.SQL)) {
            OtherServers.awaitEnd(data);
        }
        OtherServers.requireNone(data);
        if (site.hasNote(UnloggedRelations.NOTE)) {
            replayKeepingUnlogged(site, work);
        }
        site.restore();
    }

    /**
     * Recovers from a crash during our own statements. The site stays until that has succeeded: it keeps other servers
     * out, and a later run would otherwise take the crash for the cluster's own.
     */
    private void replayKeepingUnlogged(ServerSite site, WorkControl work) throws IOException {
        ControlFile control = control();
        ClusterLayout layout = ClusterLayout.resolve(storage, location, control.version());
        UnloggedRelations unlogged = new UnloggedRelations(storage, layout, control.version());
        try {
            if (control.state() != ControlFile.STATE_SHUT_DOWN && site.isUndisturbed()) {
                IsolatedServer server = IsolatedServer.on(storage, location, control.version(), options, work);
                Settings own = Settings.read(storage, location, control.version());
                ServerLog log = new ServerLog();
                site.removeLockFile();
                unlogged.shelter();
                server.runSingleUser(
                        NO_DATABASE, new ServerSettings(control, own, site.hasNote(Archiving.NOTE)), Map.of(), log);
                if (control().state() != ControlFile.STATE_SHUT_DOWN) {
                    throw failure(log);
                }
            }
        } finally {
            unlogged.release();
        }
    }

    private ControlFile control() {
        Assessment found = assess();
        return Optional.ofNullable(found.control()).orElseThrow(found.blockers()::getFirst);
    }

    private void replay(Assessment found, WorkControl work) throws IOException {
        ControlFile control = Objects.requireNonNull(found.control());
        Optional<BackupLabel> label = BackupLabel.read(location.dataDirectory());
        if (label.filter(BackupLabel::incremental).isPresent()) {
            throw found.blockers().getFirst();
        }
        if (found.blockers().size() > 1) {
            throw found.blockers().get(1);
        }
        ServerLog log = new ServerLog();
        try (IsolatedServer server = IsolatedServer.on(storage, location, control.version(), options, work)) {
            runServer(server, control, log);
        }
        if (assess().state() != ClusterState.STOPPED) {
            NewTablespaces.requireNoneIn(log);
            throw failure(log);
        }
    }

    private void runServer(IsolatedServer server, ControlFile control, ServerLog log) throws IOException {
        ClusterLayout layout = server.layout();
        Path data = layout.dataDirectory();
        Settings own = Settings.read(storage, location, control.version());
        // Without a signal the server ignores these settings, which an earlier restore may have left behind.
        boolean signalled = Files.exists(data.resolve(ServerSite.RECOVERY_SIGNAL))
                || Files.exists(data.resolve(ServerSite.STANDBY_SIGNAL));
        Map<String, String> environment = signalled ? options.restoreEnvironment() : null;
        Optional<String> restoreCommand = environment == null ? Optional.empty() : given(own, "restore_command");
        if (environment != null && Files.exists(data.resolve(ServerSite.RECOVERY_SIGNAL))) {
            requireReadable(own);
        }
        boolean unarchived = Archiving.isAwaited(storage, layout);

        ServerSettings settings = new ServerSettings(control, own, Archiving.isWanted(storage, layout, own));
        settings.set("hot_standby", false);
        settings.set("recovery_target_action", "promote");
        settings.set("restore_command", restoreCommand.orElse("exit 1"));
        if (signalled) {
            passOn(TARGET_SETTINGS, own, settings);
            if (given(own, "recovery_target_time").isPresent()) {
                passOn(TIME_SETTINGS, own, settings);
            }
        }
        if (restoreCommand.isPresent() && !unarchived) {
            // What was fetched is in the archive, and may be far larger than the cluster.
            settings.set("wal_keep_size", 0);
        }

        linkTablespaces(data);
        ServerSite site = server.enter();
        NewTablespaces.requireOwn(storage, server, control);
        if (restoreCommand.isPresent()) {
            site.sealTablespaces();
        }
        if (signalled
                || control.state() == ControlFile.STATE_SHUT_DOWN_IN_RECOVERY
                || control.state() == ControlFile.STATE_IN_ARCHIVE_RECOVERY) {
            site.requestPromotion();
        }
        server.runSingleUser(
                NO_DATABASE, settings, restoreCommand.isPresent() && environment != null ? environment : Map.of(), log);
    }

    /** A replay that runs past a target which it did not know of cannot be undone. */
    private static void requireReadable(Settings own) {
        if (!own.unread().isEmpty() && !own.isKnown("restore_command")) {
            throw new ColdvacException(
                    ErrorCode.RECOVERY_NEEDED,
                    "The restore_command and the recovery target may be in a file that cannot be read: "
                            + String.join(", ", own.unread())
                            + ". Make it readable, or put those settings into postgresql.auto.conf.");
        }
    }

    /** What the server would do with a backup's map. Done here, the links are known when files are lent or sealed. */
    private void linkTablespaces(Path data) throws IOException {
        Map<String, Path> listed = TablespaceMap.read(storage, data);
        if (listed.isEmpty()) {
            return;
        }
        for (Map.Entry<String, Path> tablespace : listed.entrySet()) {
            Path link = data.resolve(tablespace.getKey());
            if (!Files.exists(link)) {
                Files.deleteIfExists(link);
                Files.createSymbolicLink(link, tablespace.getValue());
            }
        }
        storage.syncDirectory(data.resolve("pg_tblspc"));
        Files.move(
                data.resolve(TablespaceMap.FILE),
                data.resolve(TablespaceMap.FILE + ".old"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    private static void passOn(List<String> names, Settings own, ServerSettings settings) {
        names.forEach(name -> given(own, name).ifPresent(value -> settings.set(name, value)));
    }

    private static Optional<String> given(Settings own, String name) {
        return own.text(name).filter(value -> !value.isEmpty());
    }

    private ColdvacException failure(ServerLog log) {
        String said = log.ending();
        String advice = said.contains("before configured recovery target was reached")
                ? "The WAL ends before the recovery target. Supply the rest, or correct or remove the recovery_target"
                        + " setting."
                : "It needs all WAL from the start of the backup or the last checkpoint, in pg_wal"
                        + (options.restoreEnvironment() == null ? "" : " or from a restore_command")
                        + "; pg_basebackup -X stream includes it.";
        return new ColdvacException(
                ErrorCode.RECOVERY_FAILED, "PostgreSQL could not recover the cluster. " + advice + said);
    }

    private Assessment assess() {
        return Admission.assess(storage, location);
    }
}
