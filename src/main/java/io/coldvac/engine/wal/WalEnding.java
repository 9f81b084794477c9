package io.coldvac.engine.wal;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.wal.record.RecordType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;

/** The last steps of a job's WAL, which the job itself or its recovery takes. */
final class WalEnding {
    private WalEnding() {}

    /**
     * Appends a shutdown checkpoint that repeats the one in {@code control}, makes it durable, and returns the control
     * file that names it. Every logged page must be durable in place, or be made so before that file is written.
     */
    static ControlFile checkpoint(WalStream stream, ControlFile control) {
        ControlFile next = stream.position().usedXid()
                ? control.withNextFullXid(LockTransaction.successor(control.nextFullXid()))
                : control;
        ControlFile ended = next.withRepeatedCheckpoint(stream.nextRecordStart(), Instant.now());
        stream.append(RecordType.SHUTDOWN_CHECKPOINT, data -> data.put(ended.checkpointCopy()));
        stream.seal();
        return ended;
    }

    /** Leaves the directory ready for the server, whose WAL has grown from one LSN to the other. */
    static void handOver(Storage storage, WalLayout layout, long from, long to) {
        markForArchiving(storage, layout, from, to);
        try {
            provideSpare(storage, layout, to);
        } catch (IOException e) {
            throw ColdvacException.io("write to", layout.directory(), e);
        }
    }

    /**
     * A server that starts in the last quarter of a segment first fills the next one with zeros, and gives up if there
     * is no room for that. It is content with one that exists, and a sparse one takes no room.
     */
    private static void provideSpare(Storage storage, WalLayout layout, long end) throws IOException {
        Path spare = layout.segmentPath(end - 1 + layout.segmentBytes());
        if (storage.status(spare).isPresent()
                || storage.usableBytes(layout.directory()) >= 2L * layout.segmentBytes()) {
            return;
        }
        try (StorageFile file = storage.create(spare, layout.segmentPath(end - 1))) {
            file.setLength(layout.segmentBytes());
            file.sync();
        } catch (IOException e) {
            // The cluster is sound without it, and starts once some space is freed.
            storage.delete(spare);
        }
        storage.syncDirectory(layout.directory());
    }

    /**
     * Offers the archiver each segment that was filled between two LSNs; else it would pass them over until the next
     * checkpoint. Whether archiving is on may be set outside the data directory, so only the WAL level is asked. A
     * server that does not archive removes the markers with their segments.
     */
    private static void markForArchiving(Storage storage, WalLayout layout, long from, long to) {
        if (!layout.canBeShipped() || layout.segmentStart(from) == layout.segmentStart(to)) {
            return;
        }
        Path directory = layout.archiveStatus();
        try {
            if (storage.status(directory).isEmpty()) {
                storage.createDirectory(directory);
                storage.syncDirectory(layout.directory());
            }
            for (long lsn = layout.segmentStart(from); lsn < layout.segmentStart(to); lsn += layout.segmentBytes()) {
                Path ready = directory.resolve(layout.segmentName(lsn) + ".ready");
                // Left from a WAL that we have overwritten, it would let the server recycle the segment unarchived.
                storage.delete(directory.resolve(layout.segmentName(lsn) + ".done"));
                if (storage.status(ready).isEmpty()) {
                    storage.create(ready, layout.segmentPath(lsn)).close();
                }
            }
            storage.syncDirectory(directory);
        } catch (IOException e) {
            throw ColdvacException.io("write to", directory, e);
        }
    }
}
