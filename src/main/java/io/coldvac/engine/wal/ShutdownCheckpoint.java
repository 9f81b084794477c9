package io.coldvac.engine.wal;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.wal.record.RecordType;
import io.coldvac.engine.wal.record.WalRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The record with which a cleanly stopped cluster's WAL ends.
 *
 * @param endLsn the end of WAL, which no logged page's LSN may pass; it follows from the control file, so it is known
 *     whatever the status
 * @param segment the name of the file in which the record starts
 */
public record ShutdownCheckpoint(Status status, long endLsn, String segment) {
    /** What lies at the place that the control file names. */
    public enum Status {
        VALID,
        /** Valid, but the first record of a WAL that pg_resetwal made up. It proves no clean shutdown. */
        RESET,
        /** The segment, or the whole directory, does not exist. */
        ABSENT,
        /** The segment exists, but holds no intact shutdown checkpoint there. */
        INVALID
    }

    /** Throws only if a file cannot be read or is a link. */
    public static ShutdownCheckpoint read(Storage storage, Path walDirectory, ControlFile control) {
        WalLayout layout = new WalLayout(walDirectory, control);
        long start = control.checkpointLsn();
        try {
            return new ShutdownCheckpoint(
                    statusAt(storage, layout, control),
                    WalPosition.afterCheckpoint(layout, control).end(),
                    layout.segmentName(start));
        } catch (IOException e) {
            throw ColdvacException.io("read", layout.segmentPath(start), e);
        }
    }

    static int recordBytes(ControlFile control) {
        return WalRecord.HEADER_BYTES + 2 + control.checkpointBytes();
    }

    /** Whether WAL can be appended. */
    public boolean isIntact() {
        return status == Status.VALID || status == Status.RESET;
    }

    private static Status statusAt(Storage storage, WalLayout layout, ControlFile control) throws IOException {
        long start = control.checkpointLsn();
        Optional<FileStatus> segment = storage.status(layout.segmentPath(start));
        if (segment.isEmpty()) {
            return Status.ABSENT;
        }
        if (segment.get().type() == FileStatus.Type.LINK) {
            String file = "pg_wal/" + layout.segmentName(start);
            String message = file + " is a link, and may lead to another cluster's WAL. Put a real copy in its place.";
            throw new ColdvacException(ErrorCode.LINK_NOT_ALLOWED, message, null, null, file, null);
        }
        return new WalReader(storage, layout, WalLayout.PAGE_BYTES)
                .read(start)
                .filter(record -> contentOf(record, control).isPresent())
                .map(record -> record.previous() == 0 ? Status.RESET : Status.VALID)
                .orElse(Status.INVALID);
    }

    /** The checkpoint's fields, if the record is a shutdown checkpoint: its redo point is then its own start. */
    static Optional<ByteBuffer> contentOf(WalRecord record, ControlFile control) {
        return record.mainData(RecordType.SHUTDOWN_CHECKPOINT, control.checkpointBytes())
                .filter(content -> content.getLong(0) == record.start());
    }
}
