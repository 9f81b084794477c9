package io.coldvac.engine.wal;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Lsns;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.relation.Redo;
import io.coldvac.engine.wal.record.AllVisible;
import io.coldvac.engine.wal.record.ImageRedo;
import io.coldvac.engine.wal.record.VisibleInMap;
import io.coldvac.engine.wal.record.WalDialect;
import io.coldvac.engine.wal.record.WalRecord;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Finishes the WAL of a job that died. The log is cut after its last whole record, its pages are written in place
 * again, and a shutdown checkpoint ends it. Each step can be repeated, so recovery itself may crash.
 */
public final class WalRecovery {
    private static final int CHUNK_BYTES = 1 << 20;

    private final Storage storage;
    private final WalLayout layout;
    private final ControlFile saved;
    private final Bookmark.Progress progress;

    private WalRecovery(Storage storage, WalLayout layout, ControlFile saved, Bookmark.Progress progress) {
        this.storage = storage;
        this.layout = layout;
        this.saved = saved;
        this.progress = progress;
    }

    /**
     * Returns the control file to write once {@code redo} is synced. If the job logged nothing, that is {@code saved}.
     *
     * @param saved the control file as the job found it
     */
    public static ControlFile redo(
            Storage storage, Path dataDirectory, Path walDirectory, ControlFile saved, Redo redo) {
        WalLayout layout = new WalLayout(walDirectory, saved);
        WalPosition start = WalPosition.afterCheckpoint(layout, saved);
        Optional<Bookmark.Progress> progress = Bookmark.takeOver(storage, dataDirectory, start);
        try {
            return progress.isEmpty()
                    ? saved
                    : new WalRecovery(storage, layout, saved, progress.get()).run(start, redo);
        } catch (IOException e) {
            throw ColdvacException.io("recover the WAL in", walDirectory, e);
        }
    }

    private ControlFile run(WalPosition start, Redo redo) throws IOException {
        WalPosition end = findEnd();
        WalPreconditions.requireOwnEnd(storage, layout, end.end());
        // No page may get ahead of the durable log, and nothing stale may follow the checkpoint.
        WalTail.erase(storage, layout, end.end());
        harden(progress.synced(), end.end());
        if (end.equals(start)) {
            WalEnding.handOver(storage, layout, start.end(), end.end());
            return saved;
        }
        Optional<ControlFile> finished = apply(end, redo);
        ControlFile control;
        if (finished.isPresent()) {
            control = finished.get();
        } else {
            try (WalStream stream = new WalStream(storage, layout, end)) {
                control = WalEnding.checkpoint(stream, saved);
                end = stream.position();
            }
        }
        WalEnding.handOver(storage, layout, start.end(), end.end());
        return control;
    }

    /** Only reads, so that a log which cannot be used stays as it was. */
    private WalPosition findEnd() throws IOException {
        WalReader reader = new WalReader(storage, layout, CHUNK_BYTES);
        WalPosition position = progress.inPlace();
        long expectedEnd = position.end();
        if (reader.read(position.lastRecord())
                .filter(last -> last.end() == expectedEnd)
                .isEmpty()) {
            throw damaged(position.lastRecord(), "is missing or damaged");
        }
        for (Optional<WalRecord> next = reader.next(position); next.isPresent(); next = reader.next(position)) {
            WalRecord record = next.get();
            if (record.type().isEmpty()) {
                throw damaged(record.start(), "was not written by coldvac");
            }
            position = position.after(record.start(), record.end(), record.xid());
            if (ShutdownCheckpoint.contentOf(record, saved).isPresent()) {
                // Our bookmark reaches no further. In a copy of a fenced directory, the original may have gone on.
                LaterWal.refuse(storage, layout, position.end());
                break;
            }
        }
        if (position.end() < progress.synced()) {
            throw damaged(layout.recordStart(position.end()), "had been synced, but is missing or damaged");
        }
        return position;
    }

    /**
     * Makes what was read durable. A sync alone would not do: after a failed one, Linux goes on serving the bytes from
     * its cache, and never tries to write them again.
     */
    private void harden(long from, long to) throws IOException {
        MemorySegment chunk = MemorySegment.ofArray(new byte[CHUNK_BYTES]);
        for (long at = from; at < to; ) {
            long stop = Math.min(to, layout.segmentStart(at) + layout.segmentBytes());
            try (StorageFile file = storage.open(layout.segmentPath(at), true)) {
                while (at < stop) {
                    MemorySegment piece = chunk.asSlice(0, Math.min(stop - at, CHUNK_BYTES));
                    file.read(piece, layout.offsetInSegment(at));
                    file.write(piece, layout.offsetInSegment(at));
                    at += piece.byteSize();
                }
                file.sync();
            }
        }
    }

    /** Redoes up to {@code end}. If the job, or an earlier recovery, got as far as its checkpoint, returns that. */
    private Optional<ControlFile> apply(WalPosition end, Redo redo) throws IOException {
        WalReader reader = new WalReader(storage, layout, CHUNK_BYTES);
        ImageRedo images = new ImageRedo(WalDialect.of(saved.version()));
        for (WalPosition position = progress.inPlace(); position.end() < end.end(); ) {
            long lsn = layout.recordStart(position.end());
            WalRecord record = reader.next(position).orElseThrow(() -> damaged(lsn, "changed while it was read"));
            Optional<ByteBuffer> checkpoint = ShutdownCheckpoint.contentOf(record, saved);
            if (checkpoint.isPresent()) {
                byte[] content = new byte[saved.checkpointBytes()];
                checkpoint.get().get(content);
                return Optional.of(saved.withCheckpoint(lsn, content));
            }
            boolean wellFormed = switch (record.type().orElseThrow()) {
                case FULL_PAGE_IMAGES, BTREE_VACUUM -> images.redo(record, redo);
                case HEAP_PRUNE -> VisibleInMap.redo(record, redo) || images.redo(record, redo);
                case HEAP_VISIBLE -> AllVisible.redo(record, redo);
                case TRUNCATE -> Truncation.redo(record, redo);
                case SHUTDOWN_CHECKPOINT -> false;
                // For followers only. A new page of pg_xact was durable here before its record.
                case PARAMETER_CHANGE,
                        CREATE_TABLESPACE,
                        CHECKPOINT_REDO,
                        STANDBY_LOCK,
                        RUNNING_TRANSACTIONS,
                        INVALIDATIONS,
                        BTREE_REUSE_PAGE,
                        ZERO_XACT_PAGE,
                        ZERO_COMMIT_TIMESTAMP_PAGE -> true;
            };
            if (!wellFormed) {
                throw damaged(lsn, "is malformed");
            }
            position = position.after(lsn, record.end(), record.xid());
        }
        return Optional.empty();
    }

    private ColdvacException damaged(long lsn, String what) {
        String file = layout.segmentPath(lsn).toString();
        long block = layout.offsetInSegment(lsn) / WalLayout.PAGE_BYTES;
        String message = "An interrupted job cannot be recovered: the WAL record at " + Lsns.format(lsn)
                + " (file "
                + file + ", block " + block + ") " + what + ". Put pg_wal back as the job left it and recover again,"
                + " or restore the cluster from a backup.";
        return new ColdvacException(ErrorCode.RECOVERY_FAILED, message, null, null, file, block);
    }
}
