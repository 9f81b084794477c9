package io.coldvac.engine.wal;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The segments that are being written. One that the server has recycled is overwritten, which is cheaper than new
 * blocks. A new one simply grows: the server fills its own with zeros first to make its many small syncs cheap, but
 * that would double what we write.
 */
final class SegmentFiles implements Closeable {
    private static final int MAX_OPEN_FILES = 16;

    private final Storage storage;
    private final WalLayout layout;
    private final long firstLsn;
    private final Path like;
    /** By start LSN; the last is the current one, and the others are kept until they are synced. */
    private final NavigableMap<Long, StorageFile> open = new TreeMap<>();

    private boolean created;

    SegmentFiles(Storage storage, WalLayout layout, WalPosition start) {
        this.storage = storage;
        this.layout = layout;
        this.firstLsn = start.end();
        this.like = layout.segmentPath(start.lastRecord());
    }

    /** Writes bytes that lie within one segment. */
    void write(MemorySegment source, long lsn) {
        try {
            file(layout.segmentStart(lsn)).write(source, layout.offsetInSegment(lsn));
        } catch (IOException e) {
            throw ColdvacException.io("write", layout.segmentPath(lsn), e);
        }
    }

    /** Gives the current segment the full length that PostgreSQL demands. */
    void completeLength() {
        Map.Entry<Long, StorageFile> last = requireNonNull(open.lastEntry());
        try {
            if (last.getValue().size() < layout.segmentBytes()) {
                last.getValue().setLength(layout.segmentBytes());
            }
        } catch (IOException e) {
            throw ColdvacException.io("extend", layout.segmentPath(last.getKey()), e);
        }
    }

    void sync() {
        Path path = layout.directory();
        try {
            for (Map.Entry<Long, StorageFile> entry : open.entrySet()) {
                path = layout.segmentPath(entry.getKey());
                entry.getValue().sync();
            }
            path = layout.directory();
            if (created) {
                storage.syncDirectory(path);
                created = false;
            }
            closeAllBut(1);
        } catch (IOException e) {
            throw ColdvacException.io("sync", path, e);
        }
    }

    @Override
    public void close() throws IOException {
        closeAllBut(0);
    }

    private void closeAllBut(int keep) throws IOException {
        while (open.size() > keep) {
            requireNonNull(open.pollFirstEntry()).getValue().close();
        }
    }

    private StorageFile file(long segmentStart) throws IOException {
        StorageFile file = open.get(segmentStart);
        if (file == null) {
            if (open.size() == MAX_OPEN_FILES) {
                sync();
            }
            file = openOrCreate(segmentStart);
            open.put(segmentStart, file);
        }
        return file;
    }

    private StorageFile openOrCreate(long segmentStart) throws IOException {
        Path path = layout.segmentPath(segmentStart);
        boolean holdsRecords = segmentStart < firstLsn;
        Optional<FileStatus> status = storage.status(path);
        // A spare segment with a second link belongs to a copy of the cluster too, so it is replaced.
        if (holdsRecords
                || status.equals(Optional.of(new FileStatus(FileStatus.Type.FILE, layout.segmentBytes(), 1)))) {
            return storage.open(path, true);
        }
        if (status.isPresent()) {
            storage.delete(path);
        }
        created = true;
        return storage.create(path, like);
    }
}
