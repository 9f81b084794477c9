package io.coldvac.engine.stats;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One statistics file in memory. It is read once from front to back, and the entries that it hands out are views.
 *
 * <pre>format id | fixed structs | entries, each after a tag | 'E'</pre>
 */
final class StatsFile {
    /** Over half a million tables and indexes. */
    private static final int MAX_BYTES = 128 << 20;

    private static final int FIXED_TAG = 'F';
    private static final byte END_TAG = 'E';

    private final Path path;
    private final StatsLayout layout;
    private final boolean stored;
    private final ByteBuffer content;
    private final List<ByteBuffer> added = new ArrayList<>();

    private StatsFile(Path path, StatsLayout layout, boolean stored, ByteBuffer content) {
        this.path = path;
        this.layout = layout;
        this.stored = stored;
        this.content = content;
    }

    /** Stands before the first entry. A missing file counts as one without entries. */
    static StatsFile read(Storage storage, Path path, StatsLayout layout, List<StatsLayout.Fixed> fixed) {
        Optional<FileStatus> status = SmallFiles.status(storage, path);
        if (status.isEmpty()) {
            return empty(path, layout, fixed);
        }
        if (status.get().type() != FileStatus.Type.FILE || status.get().size() > MAX_BYTES) {
            throw notUnderstood(path, "is not a plain file of at most " + (MAX_BYTES >> 20) + " MB");
        }
        StatsFile file = new StatsFile(path, layout, true, SmallFiles.bytes(storage, path, MAX_BYTES));
        if (file.take(Integer.BYTES).getInt() != layout.formatId()) {
            throw notUnderstood(path, "has an unknown format id");
        }
        for (StatsLayout.Fixed structs : fixed) {
            if (structs.kind() != StatsLayout.UNTAGGED
                    && (file.take(1).get() != FIXED_TAG
                            || file.take(Integer.BYTES).getInt() != structs.kind())) {
                throw file.unknownEntry();
            }
            file.take(structs.count() * structs.bytes());
        }
        return file;
    }

    /** With the values that a server starts from when it finds no file. */
    static StatsFile empty(Path path, StatsLayout layout, List<StatsLayout.Fixed> fixed) {
        StatsFile file = new StatsFile(path, layout, false, ByteBuffer.wrap(new byte[] {END_TAG}));
        file.append(Integer.BYTES).putInt(layout.formatId());
        long now = Timestamps.of(Instant.now());
        for (StatsLayout.Fixed structs : fixed) {
            if (structs.kind() != StatsLayout.UNTAGGED) {
                file.add(FIXED_TAG, Integer.BYTES).putInt(structs.kind());
            }
            for (int i = 0; i < structs.count(); i++) {
                ByteBuffer struct = file.append(structs.bytes());
                if (structs.resetTimeAt() != StatsLayout.NO_RESET_TIME) {
                    struct.putLong(structs.resetTimeAt(), now);
                }
            }
        }
        return file;
    }

    boolean hasEntry() {
        return content.remaining() != 1 || content.get(content.position()) != END_TAG;
    }

    int takeTag() {
        return take(1).get();
    }

    ByteBuffer takeEntry(int kind) {
        Integer bytes = layout.entryBytes().get(kind);
        if (bytes == null) {
            throw unknownEntry();
        }
        return take(bytes);
    }

    ByteBuffer take(int bytes) {
        if (content.remaining() < bytes) {
            throw notUnderstood(path, "ends too soon");
        }
        int at = content.position();
        content.position(at + bytes);
        return content.slice(at, bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the zeros that follow the new tag. */
    ByteBuffer add(int tag, int bytes) {
        append(1).put((byte) tag);
        return append(bytes);
    }

    ByteBuffer append(int bytes) {
        ByteBuffer part = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        added.add(part);
        return part;
    }

    boolean hasGrown() {
        return !added.isEmpty();
    }

    /** Takes the owner and mode of the file that it replaces, or else of {@code model}. The caller syncs the directory. */
    void replace(Storage storage, Path temporary, Path model) throws IOException {
        int kept = content.capacity() - 1;
        int addedBytes = added.stream().mapToInt(ByteBuffer::capacity).sum();
        ByteBuffer tail = ByteBuffer.allocate(addedBytes + 1);
        added.forEach(part -> tail.put(part.duplicate().clear()));
        try (StorageFile file = storage.create(temporary, stored ? path : model)) {
            file.write(MemorySegment.ofBuffer(content.slice(0, kept)), 0);
            file.write(MemorySegment.ofArray(tail.put(END_TAG).array()), kept);
            file.sync();
        }
        storage.rename(temporary, path);
    }

    ColdvacException unknownEntry() {
        return notUnderstood(
                path, "has an entry of an unknown kind near byte " + content.position() + ", perhaps an extension's");
    }

    private static ColdvacException notUnderstood(Path path, String why) {
        return new ColdvacException(ErrorCode.UNSUPPORTED_FORMAT, path + " " + why + ", so it was left alone.");
    }
}
