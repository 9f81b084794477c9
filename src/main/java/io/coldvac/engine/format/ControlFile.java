package io.coldvac.engine.format;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The contents of {@code global/pg_control}. Immutable; every {@code with} method returns a copy with a good CRC. */
public final class ControlFile {
    public static final String PATH = "global/pg_control";
    public static final int FILE_BYTES = 8192;
    /** All fields lie in the first sector, so writing just that is atomic. */
    public static final int SECTOR_BYTES = 512;

    /** The pages in one file of pg_xact or pg_multixact. */
    public static final int SLRU_SEGMENT_PAGES = 32;

    public static final int STATE_SHUT_DOWN = 1;
    public static final int STATE_SHUT_DOWN_IN_RECOVERY = 2;
    public static final int STATE_IN_ARCHIVE_RECOVERY = 5;
    /** Out of PostgreSQL's range, so the server and its tools refuse the cluster while coldvac works on it. */
    public static final int STATE_FENCED = 99;

    private static final int CONTROL_VERSION = 8;
    private static final int CATALOG_VERSION = 12;
    private static final int STATE = 16;
    private static final int CHECKPOINT = 32;
    private static final int CHECKPOINT_COPY = 40;
    private static final int TIMELINE = CHECKPOINT_COPY + 8;
    private static final int PREVIOUS_TIMELINE = CHECKPOINT_COPY + 12;

    // From the checkpoint's next transaction id.
    private static final int NEXT_MULTI = 12;
    private static final int NEXT_MULTI_OFFSET = 16;

    // From the checkpoint's oldest transaction id.
    private static final int OLDEST_XID_DATABASE = 4;
    private static final int OLDEST_MULTI = 8;
    private static final int OLDEST_MULTI_DATABASE = 12;

    // From the end of the checkpoint.
    private static final int UNLOGGED_LSN = 0;
    private static final int MIN_RECOVERY_POINT = 8;
    private static final int BACKUP_START_POINT = 24;
    private static final int WAL_LEVEL = 44;
    private static final int WAL_LOG_HINTS = 48;
    private static final int MAX_CONNECTIONS = 52;
    private static final int MAX_WORKER_PROCESSES = 56;
    private static final int MAX_WAL_SENDERS = 60;
    private static final int MAX_PREPARED_TRANSACTIONS = 64;
    private static final int MAX_LOCKS_PER_TRANSACTION = 68;
    private static final int TRACK_COMMIT_TIMESTAMP = 72;
    private static final int MAX_ALIGN = 76;
    private static final int BLOCK_SIZE = 88;
    private static final int SEGMENT_BLOCKS = 92;

    // From the WAL block size.
    private static final int WAL_SEGMENT_SIZE = 4;
    private static final int NAME_LENGTH = 8;

    private final ByteBuffer bytes;
    private final PgVersion version;
    private final ControlLayout layout;
    private final int nextXidAt;
    private final int oldestXidAt;
    private final int checkpointEnd;

    private ControlFile(byte[] sector, PgVersion version) {
        this.bytes = ByteBuffer.wrap(sector).order(ByteOrder.LITTLE_ENDIAN);
        this.version = version;
        layout = ControlLayout.of(version);
        nextXidAt = CHECKPOINT_COPY + layout.nextXid();
        oldestXidAt = CHECKPOINT_COPY + layout.oldestXid();
        checkpointEnd = CHECKPOINT_COPY + layout.checkpointBytes();
    }

    /** Refuses a damaged file, and names an unsupported version, block size or byte order. */
    public static ControlFile parse(byte[] file) {
        if (file.length < SECTOR_BYTES) {
            throw damaged("has only " + file.length + " bytes");
        }
        byte[] sector = Arrays.copyOf(file, SECTOR_BYTES);
        ControlFile control = new ControlFile(sector, versionOf(sector));
        if (control.bytes.getInt(control.layout.crc()) != control.computeCrc()) {
            throw damaged("fails its CRC check (it is damaged, or comes from a 32-bit server)");
        }
        control.requireSupportedBuild();
        return control;
    }

    private static PgVersion versionOf(byte[] sector) {
        ByteBuffer bytes = ByteBuffer.wrap(sector).order(ByteOrder.LITTLE_ENDIAN);
        int controlVersion = bytes.getInt(CONTROL_VERSION);
        int catalogVersion = bytes.getInt(CATALOG_VERSION);
        if (controlVersion != 0 && (controlVersion & 0xFFFF) == 0) {
            throw unsupported("big-endian byte order", "little-endian");
        }
        return PgVersion.ofCatalogVersion(catalogVersion)
                .filter(version -> version.controlVersion() == controlVersion)
                .orElseThrow(() -> new ColdvacException(
                        ErrorCode.UNSUPPORTED_VERSION,
                        PATH + " has control version " + controlVersion + " and catalog version " + catalogVersion
                                + ", which is no release of PostgreSQL " + PgVersion.range()
                                + ". Use that server's own VACUUM."));
    }

    private void requireSupportedBuild() {
        requireField(checkpointEnd + BLOCK_SIZE, Page.BYTES, "block size");
        requireField(layout.walBlockSize(), Page.BYTES, "WAL block size");
        requireField(checkpointEnd + MAX_ALIGN, 8, "data alignment");
        requireField(layout.walBlockSize() + NAME_LENGTH, 64, "NAMEDATALEN");
        if (layout.slruSegmentPages() != 0) {
            requireField(layout.slruSegmentPages(), SLRU_SEGMENT_PAGES, "SLRU_PAGES_PER_SEGMENT");
        }
        if (Integer.compareUnsigned(bytes.getInt(layout.checksumVersion()), 1) > 0) {
            throw unsupported("data checksum version " + bytes.getInt(layout.checksumVersion()), "0 or 1");
        }
        int walSegment = walSegmentBytes();
        if (segmentBlocks() < 1 || Integer.bitCount(walSegment) != 1 || walSegment < 1 << 20) {
            throw damaged("has an impossible segment size");
        }
        if (!Xids.isNormal(nextXid())) {
            throw damaged("has an impossible next transaction id");
        }
    }

    private void requireField(int field, int expected, String name) {
        if (bytes.getInt(field) != expected) {
            throw unsupported(name + " " + bytes.getInt(field), String.valueOf(expected));
        }
    }

    private static ColdvacException unsupported(String found, String supported) {
        return new ColdvacException(
                ErrorCode.UNSUPPORTED_FORMAT,
                PATH + " shows a cluster with " + found + "; coldvac supports only " + supported
                        + ". Use that server's own VACUUM.");
    }

    private static ColdvacException damaged(String what) {
        String message = PATH + " " + what + ". Copy the data directory again, or restore it from a backup.";
        return new ColdvacException(ErrorCode.CORRUPT_FILE, message, null, null, PATH, null);
    }

    private int computeCrc() {
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), 0, layout.crc());
        return (int) crc.getValue();
    }

    private ControlFile with(Consumer<ByteBuffer> change) {
        ControlFile copy = new ControlFile(toSector(), version);
        change.accept(copy.bytes);
        copy.bytes.putInt(layout.crc(), copy.computeCrc());
        return copy;
    }

    public ControlFile withState(int state) {
        return with(copy -> copy.putInt(STATE, state));
    }

    public ControlFile withNextFullXid(long nextFullXid) {
        return with(copy -> copy.putLong(nextXidAt, nextFullXid));
    }

    public ControlFile withUnloggedLsn(long lsn) {
        return with(copy -> copy.putLong(checkpointEnd + UNLOGGED_LSN, lsn));
    }

    public ControlFile withLimits(FrozenLimits limits) {
        return with(copy -> copy.putInt(oldestXidAt, limits.oldestXid())
                .putInt(oldestXidAt + OLDEST_XID_DATABASE, limits.oldestXidDatabase())
                .putInt(oldestXidAt + OLDEST_MULTI, limits.oldestMultiXact())
                .putInt(oldestXidAt + OLDEST_MULTI_DATABASE, limits.oldestMultiXactDatabase()));
    }

    /** Points at the checkpoint record at {@code lsn}, whose {@link #checkpointBytes} of data are given. */
    public ControlFile withCheckpoint(long lsn, byte[] checkpoint) {
        return with(copy -> copy.putLong(CHECKPOINT, lsn).put(CHECKPOINT_COPY, checkpoint, 0, checkpointBytes()));
    }

    /** Points at a shutdown checkpoint at {@code lsn} that repeats the latest one, on its timeline. */
    public ControlFile withRepeatedCheckpoint(long lsn, Instant time) {
        return with(copy -> copy.putLong(CHECKPOINT, lsn)
                .putLong(CHECKPOINT_COPY, lsn)
                .putInt(PREVIOUS_TIMELINE, timeline())
                .putLong(CHECKPOINT_COPY + layout.time(), time.getEpochSecond()));
    }

    /** The first {@link #SECTOR_BYTES} of the file; the rest is zero. */
    public byte[] toSector() {
        return bytes.array().clone();
    }

    /** The data of the latest checkpoint record, as WAL holds it. */
    public byte[] checkpointCopy() {
        return Arrays.copyOfRange(bytes.array(), CHECKPOINT_COPY, checkpointEnd);
    }

    public int checkpointBytes() {
        return layout.checkpointBytes();
    }

    public PgVersion version() {
        return version;
    }

    public FrozenLimits limits() {
        return new FrozenLimits(
                bytes.getInt(oldestXidAt),
                bytes.getInt(oldestXidAt + OLDEST_XID_DATABASE),
                bytes.getInt(oldestXidAt + OLDEST_MULTI),
                bytes.getInt(oldestXidAt + OLDEST_MULTI_DATABASE));
    }

    public long systemIdentifier() {
        return bytes.getLong(0);
    }

    public int state() {
        return bytes.getInt(STATE);
    }

    public long checkpointLsn() {
        return bytes.getLong(CHECKPOINT);
    }

    /** When the checkpoint began, in seconds since 1970. */
    public long checkpointSeconds() {
        return bytes.getLong(CHECKPOINT_COPY + layout.time());
    }

    public long redoLsn() {
        return bytes.getLong(CHECKPOINT_COPY);
    }

    public int timeline() {
        return bytes.getInt(TIMELINE);
    }

    /** The next transaction id with its epoch in the upper half. */
    public long nextFullXid() {
        return bytes.getLong(nextXidAt);
    }

    public int nextXid() {
        return bytes.getInt(nextXidAt);
    }

    public int nextMultiXact() {
        return bytes.getInt(nextXidAt + NEXT_MULTI);
    }

    public long nextMultiXactOffset() {
        int at = nextXidAt + NEXT_MULTI_OFFSET;
        return version.has(Feature.WIDE_MULTIXACT_OFFSETS)
                ? bytes.getLong(at)
                : Integer.toUnsignedLong(bytes.getInt(at));
    }

    /** The next of the LSNs that pages of unlogged indexes get. */
    public long unloggedLsn() {
        return bytes.getLong(checkpointEnd + UNLOGGED_LSN);
    }

    public long minRecoveryPoint() {
        return bytes.getLong(checkpointEnd + MIN_RECOVERY_POINT);
    }

    public long backupStartPoint() {
        return bytes.getLong(checkpointEnd + BACKUP_START_POINT);
    }

    /** 0 is minimal, 1 replica, 2 logical. */
    public int walLevel() {
        return bytes.getInt(checkpointEnd + WAL_LEVEL);
    }

    public boolean logsHints() {
        return bytes.get(checkpointEnd + WAL_LOG_HINTS) != 0;
    }

    public int maxConnections() {
        return bytes.getInt(checkpointEnd + MAX_CONNECTIONS);
    }

    public int maxWorkerProcesses() {
        return bytes.getInt(checkpointEnd + MAX_WORKER_PROCESSES);
    }

    public int maxWalSenders() {
        return bytes.getInt(checkpointEnd + MAX_WAL_SENDERS);
    }

    public int maxPreparedTransactions() {
        return bytes.getInt(checkpointEnd + MAX_PREPARED_TRANSACTIONS);
    }

    public int maxLocksPerTransaction() {
        return bytes.getInt(checkpointEnd + MAX_LOCKS_PER_TRANSACTION);
    }

    public boolean tracksCommitTimestamps() {
        return bytes.get(checkpointEnd + TRACK_COMMIT_TIMESTAMP) != 0;
    }

    public int segmentBlocks() {
        return bytes.getInt(checkpointEnd + SEGMENT_BLOCKS);
    }

    public int walSegmentBytes() {
        return bytes.getInt(layout.walBlockSize() + WAL_SEGMENT_SIZE);
    }

    public boolean hasChecksums() {
        return bytes.getInt(layout.checksumVersion()) != 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ControlFile that && Arrays.equals(bytes.array(), that.bytes.array());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes.array());
    }
}
