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
import org.jspecify.annotations.Nullable;

/**
 * The segments that are being written. One that the server has recycled is overwritten, which is cheaper than new
 * blocks. A new one is not filled with zeros first, as the server's are, since that would double what we write.
 *
 * <p>Where the file system allows it, writes go round the system's cache, several at once and in the background, into
 * segments whose blocks were reserved. Filling that cache takes several times as long as the device does.
 */
final class SegmentFiles implements Closeable {
    private static final int MAX_OPEN_SEGMENTS = 8;

    private final Storage storage;
    private final WalLayout layout;
    private final long firstLsn;
    private final Path like;
    private final WriteWindows windows;
    private final boolean onDevice;
    /** By start LSN; the last is the current one, and the others are kept until they are synced. */
    private final NavigableMap<Long, Segment> open = new TreeMap<>();

    private boolean created;

    /** The first descriptor is for all but writes that go round the cache. */
    private record Segment(StorageFile file, @Nullable StorageFile direct) implements Closeable {
        @Override
        public void close() throws IOException {
            try (direct) {
                file.close();
            }
        }
    }

    SegmentFiles(Storage storage, WalLayout layout, WalPosition start, WriteWindows windows) {
        this.windows = windows;
        this.onDevice = !storage.isInMemory(layout.directory());
        this.storage = storage;
        this.layout = layout;
        this.firstLsn = start.end();
        this.like = layout.segmentPath(start.lastRecord());
    }

    /** Writes whole pages of the current window that lie within one segment. A failure may show only at the sync. */
    void write(MemorySegment source, long lsn) {
        Segment segment;
        try {
            segment = segment(layout.segmentStart(lsn));
        } catch (IOException e) {
            throw ColdvacException.io("write", layout.segmentPath(lsn), e);
        }
        StorageFile direct = segment.direct();
        if (direct == null) {
            write(segment.file(), source, lsn);
        } else {
            windows.writeInBackground(() -> write(direct, source, lsn));
        }
    }

    private void write(StorageFile file, MemorySegment source, long lsn) {
        try {
            file.write(source, layout.offsetInSegment(lsn));
        } catch (IOException e) {
            throw ColdvacException.io("write", layout.segmentPath(lsn), e);
        }
    }

    /** Gives the current segment the full length that PostgreSQL demands. */
    void completeLength() {
        windows.awaitWrites();
        Map.Entry<Long, Segment> last = requireNonNull(open.lastEntry());
        try {
            if (last.getValue().file().size() < layout.segmentBytes()) {
                last.getValue().file().setLength(layout.segmentBytes());
            }
        } catch (IOException e) {
            throw ColdvacException.io("extend", layout.segmentPath(last.getKey()), e);
        }
    }

    void sync() {
        windows.awaitWrites();
        Path path = layout.directory();
        try {
            for (Map.Entry<Long, Segment> entry : open.entrySet()) {
                path = layout.segmentPath(entry.getKey());
                entry.getValue().file().sync();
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

    private Segment segment(long segmentStart) throws IOException {
        if (!open.containsKey(segmentStart)) {
            if (open.size() == MAX_OPEN_SEGMENTS) {
                sync();
            }
            // Entered at once, so that it is closed whatever fails next.
            StorageFile file = openOrCreate(segmentStart);
            open.put(segmentStart, new Segment(file, null));
            if (onDevice) {
                open.put(segmentStart, new Segment(file, openDirect(layout.segmentPath(segmentStart), file.size())));
            }
        }
        return requireNonNull(open.get(segmentStart));
    }

    private @Nullable StorageFile openDirect(Path path, long size) throws IOException {
        // A write that lengthens a file would wait for the one before it.
        if (size < layout.segmentBytes()) {
            storage.reserve(path, layout.segmentBytes());
        }
        return storage.openDirect(path, true).orElse(null);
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
