package io.coldvac.engine.wal;

import io.coldvac.engine.format.ControlFile;
import java.nio.file.Path;

/**
 * The record by which PostgreSQL says that changes went unlogged: a change of {@code wal_level} to minimal. A standby
 * or an archive recovery that reads it ends with a FATAL, and the WAL summarizer leaves a gap up to the next
 * checkpoint, which no incremental backup may cross. The control file and that checkpoint keep the real level.
 */
public final class UnloggedMarker {
    private static final int MAIN_DATA_BYTES = 28;
    private static final int MINIMAL = 0;

    private UnloggedMarker() {}

    /** Where the marker ends as a job's first record. Changed pages get this LSN, for backups that pick pages by it. */
    public static long endLsn(Path walDirectory, ControlFile control) {
        WalLayout layout = new WalLayout(walDirectory, control);
        long start =
                layout.recordStart(WalPosition.afterCheckpoint(layout, control).end());
        return layout.recordEnd(start, WalRecord.HEADER_BYTES + 2 + MAIN_DATA_BYTES);
    }

    static void log(WalStream stream, ControlFile control) {
        stream.append(
                RecordType.PARAMETER_CHANGE,
                data -> data.putInt(control.maxConnections())
                        .putInt(control.maxWorkerProcesses())
                        .putInt(control.maxWalSenders())
                        .putInt(control.maxPreparedTransactions())
                        .putInt(control.maxLocksPerTransaction())
                        .putInt(MINIMAL)
                        .put((byte) (control.logsHints() ? 1 : 0))
                        .put((byte) (control.tracksCommitTimestamps() ? 1 : 0))
                        .putShort((short) 0));
    }
}
