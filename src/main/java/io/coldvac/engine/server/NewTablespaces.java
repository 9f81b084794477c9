package io.coldvac.engine.server;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Lsns;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Replaying CREATE TABLESPACE writes to the place that the record names. For a copy, that is the original's. */
final class NewTablespaces {
    static final String PROGRAM = "pg_waldump";

    /** As pg_waldump describes the record, and as the server does when it fails at it. */
    private static final Pattern CREATE = Pattern.compile("(?:desc: |Tablespace/)CREATE:? (\\d+) \"(.+)\"");

    private NewTablespaces() {}

    /** Reads the WAL that is here. A tablespace that the cluster already has in that very place may be made again. */
    static void requireOwn(Storage storage, IsolatedServer server, ControlFile control) throws IOException {
        ClusterLayout layout = server.layout();
        for (Map.Entry<Long, Long> start :
                startByTimeline(storage, layout, control).entrySet()) {
            String lsn = Lsns.format(start.getValue());
            String wal = server.dataDirectory() + "/pg_wal";
            ServerLog log = new ServerLog();
            Queue<MatchResult> records = new ConcurrentLinkedQueue<>();
            int status = server.run(
                    PROGRAM,
                    List.of("-p", wal, "-t", start.getKey().toString(), "-s", lsn, "-r", "Tablespace"),
                    Map.of(),
                    log.andThen(line -> CREATE.matcher(line).results().forEach(records::add)));
            // It ends with 1 where the WAL does.
            if (status > 1) {
                throw new ColdvacException(
                        ErrorCode.RECOVERY_FAILED,
                        PROGRAM + " could not be run. The owner of the files must be able to run PostgreSQL's programs."
                                + log.ending());
            }
            for (MatchResult record : records) {
                Path own = layout.tablespaces().get(Integer.parseUnsignedInt(requireNonNull(record.group(1))));
                Path named = Path.of(requireNonNull(record.group(2)));
                if (own == null || !Files.exists(named) || !Files.isSameFile(own, named)) {
                    throw refusal(record);
                }
            }
        }
    }

    /** For WAL from an archive, which cannot be read beforehand: the server fails at the sealed pg_tblspc instead. */
    static void requireNoneIn(ServerLog log) {
        CREATE.matcher(log.ending()).results().findFirst().ifPresent(record -> {
            throw refusal(record);
        });
    }

    private static ColdvacException refusal(MatchResult record) {
        return new ColdvacException(
                ErrorCode.RECOVERY_FAILED,
                "The WAL to be replayed creates a tablespace at \"" + record.group(2) + "\", which may be another"
                        + " cluster's, and coldvac does not let PostgreSQL write there. Use a backup that was taken after"
                        + " that, or start PostgreSQL yourself on a machine where that place is free.");
    }

    /** Where replay would begin on each timeline that has WAL here. */
    private static Map<Long, Long> startByTimeline(Storage storage, ClusterLayout layout, ControlFile control)
            throws IOException {
        long redo =
                BackupLabel.read(layout.dataDirectory()).map(BackupLabel::lsn).orElse(control.redoLsn());
        Map<Long, Long> starts = new TreeMap<>();
        for (String name :
                Files.isDirectory(layout.walDirectory()) ? storage.list(layout.walDirectory()) : List.<String>of()) {
            if (name.matches("[0-9A-F]{24}")) {
                long first = (Long.parseLong(name, 8, 16, 16) << Integer.SIZE)
                        + Long.parseLong(name, 16, 24, 16) * control.walSegmentBytes();
                if (first + control.walSegmentBytes() > redo) {
                    starts.merge(Long.parseLong(name, 0, 8, 16), Math.max(first, redo), Math::min);
                }
            }
        }
        return starts;
    }
}
