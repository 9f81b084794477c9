package io.coldvac.engine.wal;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.wal.record.RecordType;
import io.coldvac.engine.wal.record.WalRecord;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/**
 * The records which say that changes went unlogged. A standby or an archive recovery that reads them ends with a FATAL,
 * and the WAL summarizer leaves a gap up to the next checkpoint, which no incremental backup may cross. The control
 * file and that checkpoint keep the real {@code wal_level}.
 */
public enum UnloggedMarker {
    /** PostgreSQL's own way: a change of {@code wal_level} to minimal. */
    MINIMAL_WAL_LEVEL,
    /**
     * The creation of a tablespace where no directory can be. Replay fails before it has made anything and prints the
     * location, while logical decoding passes over all tablespace records.
     */
    IMPOSSIBLE_TABLESPACE;

    /** Below a file that is no directory, so that nobody can help the replay past it by creating the location. */
    private static final String LOCATION = "/dev/null/coldvac changed tables without WAL here; take a new base backup";

    private static final int PARAMETER_CHANGE_BYTES = 28;
    private static final int MINIMAL = 0;

    /** A record whose main data is the whole buffer, wherever its position stands. */
    private record Part(RecordType type, ByteBuffer mainData) {}

    /**
     * From PostgreSQL 16 on, decoding fails at a record that lowers {@code wal_level}, on a primary too, and for good.
     *
     * @param decoded whether a logical slot is going to read the marker
     */
    public static UnloggedMarker of(PgVersion version, boolean decoded) {
        return decoded && version.has(Feature.DECODING_ON_STANDBY) ? IMPOSSIBLE_TABLESPACE : MINIMAL_WAL_LEVEL;
    }

    /** Where the marker ends at the start of a job's WAL. Changed pages get this LSN, for backups that pick by it. */
    public long endLsn(Path walDirectory, ControlFile control) {
        WalLayout layout = new WalLayout(walDirectory, control);
        long end = WalPosition.afterCheckpoint(layout, control).end();
        for (Part part : parts(control)) {
            end = layout.recordEnd(
                    layout.recordStart(end),
                    WalRecord.HEADER_BYTES + 2 + part.mainData().capacity());
        }
        return end;
    }

    void log(WalStream stream, ControlFile control) {
        for (Part part : parts(control)) {
            stream.append(part.type(), data -> data.put(part.mainData().clear()));
        }
    }

    private List<Part> parts(ControlFile control) {
        return switch (this) {
            case MINIMAL_WAL_LEVEL -> List.of(parameterChange(control));
            case IMPOSSIBLE_TABLESPACE ->
                control.version().has(Feature.WAL_SUMMARIES)
                        ? List.of(tablespace(), redoPoint())
                        : List.of(tablespace());
        };
    }

    private static Part parameterChange(ControlFile control) {
        ByteBuffer data = zeros(PARAMETER_CHANGE_BYTES)
                .putInt(control.maxConnections())
                .putInt(control.maxWorkerProcesses())
                .putInt(control.maxWalSenders())
                .putInt(control.maxPreparedTransactions())
                .putInt(control.maxLocksPerTransaction())
                .putInt(MINIMAL)
                .put((byte) (control.logsHints() ? 1 : 0))
                .put((byte) (control.tracksCommitTimestamps() ? 1 : 0));
        return new Part(RecordType.PARAMETER_CHANGE, data);
    }

    /** An OID, left invalid so that it is no real tablespace's, and the location with its closing zero. */
    private static Part tablespace() {
        byte[] location = LOCATION.getBytes(StandardCharsets.US_ASCII);
        ByteBuffer data = zeros(Integer.BYTES + location.length + 1).put(Integer.BYTES, location);
        return new Part(RecordType.CREATE_TABLESPACE, data);
    }

    /** Only the summarizer reads the level in it. No checkpoint names it, as after a crash in the middle of one. */
    private static Part redoPoint() {
        return new Part(RecordType.CHECKPOINT_REDO, zeros(Integer.BYTES).putInt(MINIMAL));
    }

    private static ByteBuffer zeros(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
