package io.coldvac.image;

import static java.util.Objects.requireNonNull;

import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import io.coldvac.format.ControlFile;
import io.coldvac.image.archive.BackupFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.input.ReversedLinesFileReader;

/**
 * One recovery by a single-user server, which opens no socket and starts no other process. All its settings come from
 * here: an image's own could name any command to run and any library to load.
 */
final class WalReplay {
    /**
     * The server recovers before it looks for its database, and shuts down cleanly when it finds none. So nothing that
     * the image's catalogs define is ever loaded, not even a locale.
     */
    private static final String NO_DATABASE = "coldvac opens no database";

    private static final List<String> WAL_LEVELS = List.of("minimal", "replica", "logical");
    private static final int ROOM_FOR_SLOTS = 1024;
    private static final int SHOWN_LOG_LINES = 12;
    private static final Pattern OUTSIDE_TABLESPACE = Pattern.compile("desc: CREATE \\d+ \"(.+)\"");

    private final PostgresPrograms programs;
    private final RecoverySite site;
    private final ControlFile control;

    WalReplay(PostgresPrograms programs, RecoverySite site, ControlFile control) {
        this.programs = programs;
        this.site = site;
        this.control = control;
    }

    /**
     * Whether it worked is for the control file to say.
     *
     * @param keepsUnarchivedWal marks finished segments for the cluster's archiver and does not recycle them
     */
    void run(boolean standby, boolean keepsUnarchivedWal) throws IOException {
        refuseOutsideTablespaces();
        Path standbySignal = site.data().resolve("standby.signal");
        if (standby || Files.exists(standbySignal)) {
            // Archive recovery ends in a promotion, so the copy gets a timeline that its primary does not write to.
            Files.write(site.data().resolve("recovery.signal"), new byte[0]);
            Files.deleteIfExists(standbySignal);
        }
        List<String> arguments = new ArrayList<>(List.of("--single", "-D", programs.dataDirectory()));
        settings(keepsUnarchivedWal).forEach((name, value) -> arguments.addAll(List.of("-c", name + "=" + value)));
        arguments.add(NO_DATABASE);
        programs.run("postgres", arguments);
    }

    ColdvacException failure() throws IOException {
        List<String> lines;
        try (ReversedLinesFileReader log = ReversedLinesFileReader.builder()
                .setPath(site.log())
                .setCharset(StandardCharsets.UTF_8)
                .get()) {
            lines = log.readLines(SHOWN_LOG_LINES).reversed();
        }
        // The hints are left out: one of them is to remove backup_label, which corrupts a backup.
        String said = lines.stream()
                .filter(line -> !line.contains("HINT:") && !line.contains("backup_label"))
                .map(line -> "\n  " + line)
                .collect(Collectors.joining());
        return new ColdvacException(
                ErrorCode.RECOVERY_FAILED,
                "PostgreSQL could not recover the image. It needs all WAL from the start of the backup or the last "
                        + "checkpoint, so take the copy again with pg_basebackup -X stream. Its log ends:" + said);
    }

    private Map<String, Object> settings(boolean keepsUnarchivedWal) {
        Map<String, Object> settings = new TreeMap<>();
        settings.put("config_file", "/dev/null");
        settings.put("restore_command", "exit 1");
        settings.put("hot_standby", false);
        settings.put("log_line_prefix", "");
        settings.put("archive_mode", keepsUnarchivedWal && control.walLevel() > 0);
        settings.put("max_replication_slots", ROOM_FOR_SLOTS);
        if (control.version().atLeast(18)) {
            settings.put("max_active_replication_origins", ROOM_FOR_SLOTS);
        }
        // An upload's tablespaces are directories in pg_tblspc.
        settings.put("allow_in_place_tablespaces", true);
        // A change to any of these would be logged, and would reach the cluster's standbys.
        settings.put("wal_level", WAL_LEVELS.get(Math.clamp(control.walLevel(), 0, WAL_LEVELS.size() - 1)));
        settings.put("max_connections", control.maxConnections());
        settings.put("max_worker_processes", control.maxWorkerProcesses());
        settings.put("max_wal_senders", control.maxWalSenders());
        settings.put("max_prepared_transactions", control.maxPreparedTransactions());
        settings.put("max_locks_per_transaction", control.maxLocksPerTransaction());
        settings.put("track_commit_timestamp", control.tracksCommitTimestamps());
        settings.put("wal_log_hints", control.logsHints());
        return settings;
    }

    /** Replaying CREATE TABLESPACE writes to the place that the record names, which is anywhere on this machine. */
    private void refuseOutsideTablespaces() throws IOException {
        for (Map.Entry<Long, Long> start : startByTimeline().entrySet()) {
            String lsn = "%X/%X"
                    .formatted(
                            start.getValue() >>> Integer.SIZE, start.getValue().intValue());
            String wal = programs.dataDirectory() + "/" + BackupFiles.WAL;
            int status = programs.run(
                    "pg_waldump", List.of("-p", wal, "-t", start.getKey().toString(), "-s", lsn, "-r", "Tablespace"));
            // It ends with 1 where the WAL does.
            if (status > 1) {
                throw failure();
            }
            try (Stream<String> lines = Files.lines(site.log(), StandardCharsets.ISO_8859_1)) {
                Optional<Matcher> record = lines.map(OUTSIDE_TABLESPACE::matcher)
                        .filter(Matcher::find)
                        .findFirst();
                if (record.isPresent()) {
                    throw new ColdvacException(
                            ErrorCode.RECOVERY_FAILED,
                            "The WAL to be replayed creates a tablespace at "
                                    + ImageStore.quote(
                                            requireNonNull(record.get().group(1)))
                                    + ", outside the image, and coldvac does not let PostgreSQL write there. Recover "
                                    + "the cluster where it came from, or take a new backup.");
                }
            }
        }
    }

    /** Where replay would begin on each timeline that has WAL here. */
    private Map<Long, Long> startByTimeline() throws IOException {
        long redo =
                BackupFiles.walStart(site.data()).map(BackupFiles.WalStart::lsn).orElse(control.redoLsn());
        Map<Long, Long> starts = new TreeMap<>();
        for (String segment : BackupFiles.walSegments(site.data().resolve(BackupFiles.WAL))) {
            long first = (Long.parseLong(segment, 8, 16, 16) << Integer.SIZE)
                    + Long.parseLong(segment, 16, 24, 16) * control.walSegmentBytes();
            if (first + control.walSegmentBytes() > redo) {
                starts.merge(Long.parseLong(segment, 0, 8, 16), Math.max(first, redo), Math::min);
            }
        }
        return starts;
    }
}
