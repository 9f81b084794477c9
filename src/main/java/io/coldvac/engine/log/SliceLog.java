package io.coldvac.engine.log;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.relation.Redo;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * A slice's redo log. It does the journal's job, but is never reused: it keeps every batch of every job, whole and in
 * order, because the origin stays sound only if it takes the changes in the order in which they were made.
 *
 * <p>The header holds a length up to which the records were once synced. A bad record before that point is damage,
 * and so is a shorter file; only past it can a bad record be the tail that a crash tore.
 */
public final class SliceLog implements RedoLog, Closeable {
    public static final String FILE = "coldvac_changes";

    private static final long MAGIC = 0x53454E4148434356L;
    private static final int VERSION = 1;
    private static final int CHECKED_HEADER_BYTES = 20;

    /** A sector of its own, so that rewriting it cannot tear a record. */
    private static final int HEADER_BYTES = 512;

    private final Path path;
    private final StorageFile file;
    private final SliceLogRecord record = new SliceLogRecord();
    private final long vouchedLength;
    private long length;
    private long syncedLength;

    private SliceLog(Path path, StorageFile file) throws IOException {
        this.path = path;
        this.file = file;
        this.length = file.size();
        this.vouchedLength = readHeader();
        this.syncedLength = vouchedLength;
    }

    /** Whether this is a slice. */
    public static boolean isKeptIn(Storage storage, Path dataDirectory) {
        Path path = dataDirectory.resolve(FILE);
        try {
            return storage.status(path).isPresent();
        } catch (IOException e) {
            throw ColdvacException.io("read", path, e);
        }
    }

    /** The file as a new slice has it. */
    public static byte[] empty() {
        return header(HEADER_BYTES);
    }

    /** For a job, which holds the fence. */
    public static SliceLog open(Storage storage, Path dataDirectory) {
        return open(storage, dataDirectory, true);
    }

    private static SliceLog open(Storage storage, Path dataDirectory, boolean writable) {
        Path path = dataDirectory.resolve(FILE);
        try {
            if (writable) {
                storage.status(path).ifPresent(status -> Redo.requireUnshared(path, status));
            }
            StorageFile file = storage.open(path, writable);
            try {
                return new SliceLog(path, file);
            } catch (IOException | RuntimeException e) {
                file.close();
                throw e;
            }
        } catch (IOException e) {
            throw ColdvacException.io("open", path, e);
        }
    }

    /** After a crash, cuts off a torn tail and brings the slice's files up to the log. Does nothing outside a slice. */
    public static void redo(Storage storage, Path dataDirectory, Redo redo) {
        if (!isKeptIn(storage, dataDirectory)) {
            return;
        }
        try (SliceLog log = open(storage, dataDirectory, true)) {
            log.repairTail();
            log.forEach(logged -> logged.redo(redo));
            redo.sync();
        } catch (IOException e) {
            throw ColdvacException.io("recover", dataDirectory.resolve(FILE), e);
        }
    }

    /** Shows each record of a slice that is not fenced, in order. The record is valid during the call alone. */
    public static void read(Storage storage, Path dataDirectory, Consumer<SliceLogRecord> visitor) {
        try (SliceLog log = open(storage, dataDirectory, false)) {
            log.forEach(visitor);
        } catch (IOException e) {
            throw ColdvacException.io("read", dataDirectory.resolve(FILE), e);
        }
    }

    /** The length in blocks of each main fork that a job has shortened. It skips over the pages. */
    public static Map<RelFileLocator, Integer> truncations(Storage storage, Path dataDirectory) {
        Map<RelFileLocator, Integer> lengths = new HashMap<>();
        try (SliceLog log = open(storage, dataDirectory, false)) {
            for (long at = HEADER_BYTES; at < log.length; at += log.record.length()) {
                if (!log.record.readHead(log.file, at, log.length)) {
                    throw log.damaged("has a damaged record at byte " + at);
                }
                if (log.record.kind() == Batch.Kind.TRUNCATE) {
                    lengths.put(log.record.locator(), log.record.truncateTo());
                }
            }
        } catch (IOException e) {
            throw ColdvacException.io("read", dataDirectory.resolve(FILE), e);
        }
        return lengths;
    }

    @Override
    public Entry encode(Batch batch) {
        if (batch.kind() == Batch.Kind.END_OF_TABLE) {
            return () -> 0;
        }
        ByteBuffer encoded = SliceLogRecord.encode(batch);
        return () -> {
            SliceLogRecord.place(encoded, file, length);
            length += encoded.capacity();
            return encoded.capacity();
        };
    }

    @Override
    public void sync() throws IOException {
        file.sync();
        syncedLength = length;
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (syncedLength > vouchedLength) {
                file.write(MemorySegment.ofArray(header(syncedLength)), 0);
                file.sync();
            }
        }
    }

    private void forEach(Consumer<SliceLogRecord> visitor) throws IOException {
        for (long at = HEADER_BYTES; at < length; at += record.length()) {
            if (!record.read(file, at, length)) {
                throw damaged("has a damaged record at byte " + at);
            }
            visitor.accept(record);
        }
    }

    private void repairTail() throws IOException {
        long end = vouchedLength;
        while (record.read(file, end, length)) {
            // After a failed fsync the bytes may be in the system's cache alone, and marked clean there.
            record.write(file, end);
            end += record.length();
        }
        file.setLength(end);
        length = end;
        sync();
    }

    private long readHeader() throws IOException {
        if (length < HEADER_BYTES) {
            throw damaged("has lost its header");
        }
        byte[] header = new byte[HEADER_BYTES];
        file.read(MemorySegment.ofArray(header), 0);
        ByteBuffer fields = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN);
        if (fields.getLong(0) == MAGIC && fields.getInt(8) > VERSION) {
            throw new ColdvacException(
                    ErrorCode.UNSUPPORTED_FORMAT,
                    path + " has format version " + fields.getInt(8)
                            + ", which a later coldvac wrote. Use that release.");
        }
        long vouched = fields.getLong(12);
        if (vouched < HEADER_BYTES || !Arrays.equals(header, header(vouched))) {
            throw damaged("has a damaged header");
        }
        if (length < vouched) {
            throw damaged("has " + length + " of its " + vouched + " bytes");
        }
        return vouched;
    }

    private static byte[] header(long vouchedLength) {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        header.putLong(MAGIC).putInt(VERSION).putLong(vouchedLength);
        CRC32C crc = new CRC32C();
        crc.update(header.array(), 0, CHECKED_HEADER_BYTES);
        return header.putInt((int) crc.getValue()).array();
    }

    private ColdvacException damaged(String what) {
        String message = "The slice's change log " + path + " " + what + ". Copy the slice again, or make a new one.";
        return new ColdvacException(ErrorCode.SLICE_INCOMPLETE, message, null, null, path.toString(), null);
    }
}
