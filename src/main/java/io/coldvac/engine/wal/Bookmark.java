package io.coldvac.engine.wal;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/**
 * The file {@code wal} in the fence's work directory. That it exists says that the records after the old checkpoint
 * are this job's: it is durable before the first of them is written, and after any stale ones are gone.
 *
 * <pre>
 * 0 magic | 4 format version | 8 old checkpoint | 16 synced end | 24 last record in place | 32 its end | 40 used xid
 * 44 CRC-32C | 512 reserve
 * </pre>
 *
 * <p>The positions are hints and are never synced, since older ones are true as well. The reserve is space that
 * recovery gives back, so that it can finish, and PostgreSQL can start, on a disk that the job has filled.
 */
final class Bookmark implements Closeable {
    static final String NAME = "wal";
    static final int RESERVE_BYTES = 1 << 20;

    private static final int MAGIC = 0x4C415743;
    private static final int VERSION = 1;
    private static final int CRC = 44;
    private static final int SECTOR_BYTES = 512;

    private final Path path;
    private final StorageFile file;
    private final long checkpoint;

    /**
     * How far a job had come.
     *
     * @param synced the WAL is durable up to here
     * @param inPlace the pages of all records up to here are durable in their files
     */
    record Progress(long synced, WalPosition inPlace) {}

    private Bookmark(Path path, StorageFile file, long checkpoint) {
        this.path = path;
        this.file = file;
        this.checkpoint = checkpoint;
    }

    static Bookmark create(Storage storage, Path dataDirectory, ControlFile control) {
        Path path = path(dataDirectory);
        try {
            try (StorageFile created = storage.create(path, dataDirectory.resolve(ControlFile.PATH))) {
                created.write(MemorySegment.ofArray(reserve()), 0);
                created.sync();
            }
            storage.syncDirectory(dataDirectory.resolve(Fence.DIRECTORY));
            return new Bookmark(path, storage.open(path, true), control.checkpointLsn());
        } catch (IOException e) {
            throw ColdvacException.io("create", path, e);
        }
    }

    /** Not zeros, which a compressing file system would store in no space. */
    private static byte[] reserve() {
        byte[] bytes = new byte[RESERVE_BYTES];
        new SplittableRandom(0).nextBytes(bytes);
        Arrays.fill(bytes, 0, SECTOR_BYTES, (byte) 0);
        return bytes;
    }

    void update(Progress progress) {
        ByteBuffer bytes = ByteBuffer.allocate(SECTOR_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(MAGIC).putInt(VERSION).putLong(checkpoint).putLong(progress.synced());
        bytes.putLong(progress.inPlace().lastRecord())
                .putLong(progress.inPlace().end());
        bytes.putInt(progress.inPlace().usedXid() ? 1 : 0);
        bytes.putInt(crc(bytes));
        try {
            file.write(MemorySegment.ofArray(bytes.array()), 0);
        } catch (IOException e) {
            throw ColdvacException.io("write", path, e);
        }
    }

    /** Reads what a dead job left and frees the reserve. Empty if the job wrote no WAL. */
    static Optional<Progress> takeOver(Storage storage, Path dataDirectory, WalPosition start) {
        Path path = path(dataDirectory);
        try {
            if (storage.status(path).isEmpty()) {
                return Optional.empty();
            }
            Progress progress = parse(path, storage.readBytes(path, SECTOR_BYTES), start);
            try (StorageFile opened = storage.open(path, true)) {
                opened.setLength(Math.min(opened.size(), SECTOR_BYTES));
                opened.sync();
            }
            return Optional.of(progress);
        } catch (IOException e) {
            throw ColdvacException.io("read", path, e);
        }
    }

    private static Progress parse(Path path, byte[] content, WalPosition start) {
        ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(content, SECTOR_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
        Progress none = new Progress(start.end(), start);
        if (bytes.getInt() != MAGIC || bytes.getInt(CRC) != crc(bytes)) {
            return none;
        }
        int version = bytes.getInt();
        if (version != VERSION) {
            String message = path + " has format version " + version + ", and this release reads version " + VERSION
                    + ". Recover with the release of coldvac that ran the job.";
            throw new ColdvacException(ErrorCode.UNSUPPORTED_FORMAT, message, null, null, path.toString(), null);
        }
        return bytes.getLong() == start.lastRecord()
                ? new Progress(bytes.getLong(), new WalPosition(bytes.getLong(), bytes.getLong(), bytes.getInt() != 0))
                : none;
    }

    private static int crc(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(0, CRC));
        return (int) crc.getValue();
    }

    private static Path path(Path dataDirectory) {
        return dataDirectory.resolve(Fence.DIRECTORY).resolve(NAME);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
