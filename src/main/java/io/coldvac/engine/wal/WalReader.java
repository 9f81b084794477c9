package io.coldvac.engine.wal;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;

/** Reads records back. Whatever is missing, torn or left from a segment's former life reads as no record. */
final class WalReader {
    private final Storage storage;
    private final WalLayout layout;
    private final MemorySegment window;
    private long windowStart = -1;

    /** Reads {@code windowBytes} at a time: a power of two from a page to the smallest segment, 1 MB. */
    WalReader(Storage storage, WalLayout layout, int windowBytes) {
        this.storage = storage;
        this.layout = layout;
        this.window = MemorySegment.ofArray(new byte[windowBytes]);
    }

    /** The record that follows {@code position} and points back to the one before it. */
    Optional<WalRecord> next(WalPosition position) throws IOException {
        return read(layout.recordStart(position.end())).filter(record -> record.previous() == position.lastRecord());
    }

    Optional<WalRecord> read(long start) throws IOException {
        long page = WalLayout.pageStart(start);
        if (start % 8 != 0 || start < layout.recordStart(page) || !isWritten(page)) {
            return Optional.empty();
        }
        // Records are aligned, so the length never straddles two pages.
        int length = window.get(Bytes.I32, load(start));
        if (length < WalRecord.HEADER_BYTES || length > WalRecord.MAX_BYTES) {
            return Optional.empty();
        }
        MemorySegment record = MemorySegment.ofArray(new byte[length]);
        long at = start;
        for (int done = 0; done < length; ) {
            if (WalLayout.offsetInPage(at) == 0) {
                if (!isWritten(at) || !layout.continuesFor(window, load(at), at, length - done)) {
                    return Optional.empty();
                }
                at = layout.recordStart(at);
            }
            int piece = Math.min(length - done, WalLayout.PAGE_BYTES - WalLayout.offsetInPage(at));
            MemorySegment.copy(window, load(at), record, done, piece);
            at += piece;
            done += piece;
        }
        return record.get(Bytes.I32, WalRecord.CRC) == WalRecord.computeCrc(record)
                ? Optional.of(new WalRecord(start, layout.recordEnd(start, length), record))
                : Optional.empty();
    }

    /** Whether no record has ever begun at {@code lsn}, on a page that was written. */
    boolean isZero(long lsn) throws IOException {
        return window.get(Bytes.I32, load(lsn)) == 0;
    }

    /** Whether the page at {@code pageLsn} has the header that belongs there. */
    boolean isWritten(long pageLsn) throws IOException {
        return layout.isPageOf(window, load(pageLsn), pageLsn);
    }

    /** Whether the page was written for this place, and not by a timeline that was given up. */
    boolean isOfThisTimeline(long pageLsn) throws IOException {
        return isWritten(pageLsn) && layout.isOfThisTimeline(window, load(pageLsn));
    }

    /** Brings {@code lsn} into the window and returns its offset there. */
    private int load(long lsn) throws IOException {
        long start = lsn & -window.byteSize();
        if (start != windowStart) {
            windowStart = -1;
            window.fill((byte) 0);
            Path path = layout.segmentPath(start);
            if (storage.status(path).isPresent()) {
                try (StorageFile file = storage.open(path, false)) {
                    int offset = layout.offsetInSegment(start);
                    file.read(window.asSlice(0, Math.clamp(file.size() - offset, 0, window.byteSize())), offset);
                }
            }
            windowStart = start;
        }
        return (int) (lsn - start);
    }
}
