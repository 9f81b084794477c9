package io.coldvac.engine.server;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLayout;
import io.coldvac.engine.wal.TablespaceRecords;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Replaying CREATE TABLESPACE writes to the place that the record names. For a copy, that is the original's. */
final class NewTablespaces {
    /** As the server describes the record when it fails at it. */
    private static final Pattern CREATE = Pattern.compile("Tablespace/CREATE:? \\d+ \"(.+)\"");

    private NewTablespaces() {}

    /** Reads the WAL that is here. A tablespace that the cluster already has in that very place may be made again. */
    static void requireOwn(Storage storage, IsolatedServer server, ControlFile control) throws IOException {
        ClusterLayout layout = server.layout();
        if (!Files.isDirectory(layout.walDirectory())) {
            return;
        }
        long redo =
                BackupLabel.read(layout.dataDirectory()).map(BackupLabel::lsn).orElse(control.redoLsn());
        TablespaceRecords.Visitor requireOwn = (oid, location) -> {
            if (!location.isEmpty() && !isAt(layout.tablespaces().get(oid), location)) {
                throw refusal(location);
            }
        };
        new TablespaceRecords(storage, layout.walDirectory(), control, requireOwn).search(redo, server::check);
    }

    private static boolean isAt(@Nullable Path own, String location) throws IOException {
        return own != null && new File(location).exists() && Files.isSameFile(own, Path.of(location));
    }

    /** For WAL from an archive, which cannot be read beforehand: the server fails at the sealed pg_tblspc instead. */
    static void requireNoneIn(ServerLog log) {
        CREATE.matcher(log.ending()).results().findFirst().ifPresent(record -> {
            throw refusal(requireNonNull(record.group(1)));
        });
    }

    private static ColdvacException refusal(String location) {
        return new ColdvacException(
                ErrorCode.RECOVERY_FAILED,
                "The WAL to be replayed creates a tablespace at \"" + location + "\", which may be another"
                        + " cluster's, and coldvac does not let PostgreSQL write there. Use a backup that was taken after"
                        + " that, or start PostgreSQL yourself on a machine where that place is free.");
    }
}
