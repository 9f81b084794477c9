package io.coldvac.engine.log;

import static java.util.Objects.requireNonNull;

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
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The redo log for changes that do not go to WAL. It has two files that are filled in turn; one is reused once all
 * its pages are durable in place, so the journal stays small however large the table.
 *
 * <pre>
 * file:   magic:8 | version:4 | generation:8 | CRC:4 | zeros up to byte 512 | record ...
 * record: length:4 | CRC:4 | kind:1 | fork:1 | tablespace:4 | database:4 | file number:4 | new length:4 | page ...
 * </pre>
 *
 * A record's CRC also covers the generation and the record's position, so what is left of the file's last use is never
 * taken for new. The first bad record ends the journal. {@link PageDelta} has the form of a page.
 */
public final class Journal implements DeltaLog, Closeable {
    static final long MAGIC = 0x4c4e524a56444c43L;
    static final int VERSION = 1;
    static final int FILE_HEADER_BYTES = 512;
    public static final int RECORD_HEADER_BYTES = 26;
    static final byte PAGES = 1;
    static final byte TRUNCATE = 2;
    static final int FILE_BYTES = 24 << 20;

    /** The most room that the journal takes. */
    public static final long MAX_BYTES = 2L * FILE_BYTES;

    private static final int STAGING_BYTES = 1 << 20;

    private final Storage storage;
    private final Path directory;
    private final Path like;
    private final int fileBytes;
    private final @Nullable StorageFile[] files = new StorageFile[2];
    private final long[] lastSequences = new long[2];
    private ByteBuffer staging = ByteBuffer.allocate(0);

    /** 0 until the first record. */
    private long generation;

    /** Where the staged bytes go. */
    private long position;

    Journal(Storage storage, Path directory, Path like, int fileBytes) {
        this.storage = storage;
        this.directory = directory;
        this.like = like;
        this.fileBytes = fileBytes;
    }

    /** Files are created when first needed, with the owner and mode of {@code like}, and reused after {@code fileBytes}. */
    public static Journal open(Storage storage, Path directory, Path like, int fileBytes) {
        return new Journal(storage, directory, like, Math.min(fileBytes, FILE_BYTES));
    }

    /** Finishes all that the journal in {@code directory} describes, durably. It is safe to repeat. */
    public static void redo(Storage storage, Path directory, Redo redo) throws IOException {
        new JournalRedo(storage, directory).run(redo);
    }

    static Path file(Path directory, int index) {
        return directory.resolve("journal-" + index);
    }

    static int crc(long generation, long position, ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(generation)
                .putLong(position)
                .flip());
        crc.update(bytes);
        return (int) crc.getValue();
    }

    private boolean needsNextFile(Batch batch) {
        long end = position
                + staging.position()
                + RECORD_HEADER_BYTES
                + batch.delta().length();
        return batch.kind() != Batch.Kind.END_OF_TABLE && (generation == 0 || end > fileBytes);
    }

    private int current() {
        return (int) (generation & 1);
    }

    @Override
    public long needsDurable(Batch batch) {
        return needsNextFile(batch) ? lastSequences[1 - current()] : 0;
    }

    @Override
    public Entry encode(Batch batch) {
        return batch.kind() == Batch.Kind.END_OF_TABLE ? () -> 0 : () -> append(batch);
    }

    private long append(Batch batch) throws IOException {
        if (needsNextFile(batch)) {
            startNextFile();
        }
        PageDelta delta = batch.delta();
        int length = RECORD_HEADER_BYTES + delta.length();
        if (staging.remaining() < length) {
            writeStaged();
        }
        int start = staging.position();
        RelFileLocator locator = batch.relation().locator();
        staging.putInt(length)
                .putInt(0)
                .put(batch.kind() == Batch.Kind.PAGES ? PAGES : TRUNCATE)
                .put((byte) batch.forkType().number())
                .putInt(locator.tablespace())
                .putInt(locator.database())
                .putInt(locator.relNumber())
                .putInt(batch.truncateTo())
                .put(delta.bytes(), 0, delta.length());
        staging.putInt(start + 4, crc(generation, position + start, staging.slice(start + 8, length - 8)));
        lastSequences[current()] = batch.sequence();
        return length;
    }

    private void startNextFile() throws IOException {
        if (generation == 0) {
            staging = ByteBuffer.allocate(STAGING_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        } else {
            sync();
        }
        generation++;
        position = 0;
        staging.putLong(MAGIC).putInt(VERSION).putLong(generation).putInt(crc(generation, 0, staging.slice(0, 20)));
        staging.put(new byte[FILE_HEADER_BYTES - staging.position()]);
        if (files[current()] == null) {
            files[current()] = storage.create(file(directory, current()), like);
            storage.syncDirectory(directory);
        } else {
            // Under the old header, what new records left of the old ones would be redone, and undo later changes.
            sync();
        }
    }

    private void writeStaged() throws IOException {
        if (staging.position() > 0) {
            requireNonNull(files[current()]).write(MemorySegment.ofBuffer(staging.flip()), position);
            position += staging.limit();
            staging.clear();
        }
    }

    @Override
    public void sync() throws IOException {
        if (generation > 0) {
            writeStaged();
            requireNonNull(files[current()]).sync();
        }
    }

    @Override
    public void close() throws IOException {
        try (StorageFile _ = files[0];
                StorageFile _ = files[1]) {
            Arrays.fill(files, null);
        }
    }
}
