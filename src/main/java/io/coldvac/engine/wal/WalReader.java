package io.coldvac.engine.wal;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.wal.record.RecordType;
import io.coldvac.engine.wal.record.WalRecord;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongFunction;

/** Reads records back. Whatever is missing, torn or left from a segment's former life reads as no record. */
final class WalReader {
    private final Storage storage;
    private final WalLayout layout;
    private final LongFunction<Path> segments;
    private final MemorySegment window;
    private long windowStart = -1;

    /** Reads {@code windowBytes} at a time: a power of two from a page to the smallest segment, 1 MB. */
    WalReader(Storage storage, WalLayout layout, int windowBytes) {
        this(storage, layout, windowBytes, layout::segmentPath);
    }

    /** @param segments gives the file that holds an LSN, which may be of any timeline */
    WalReader(Storage storage, WalLayout layout, int windowBytes, LongFunction<Path> segments) {
        this.segments = segments;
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
        int length = length(start);
        if (length < WalRecord.HEADER_BYTES || length > WalRecord.MAX_BYTES) {
            return Optional.empty();
        }
        MemorySegment record = MemorySegment.ofArray(new byte[length]);
        long at = start;
        for (int done = 0; done < length; ) {
            if (WalLayout.offsetInPage(at) == 0) {
                if (!continuesFor(at, length - done)) {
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

    /** What the header at {@code start} says, unchecked. Records are aligned, so it never straddles two pages. */
    int length(long start) throws IOException {
        return window.get(Bytes.I32, load(start));
    }

    /** Whether the header at {@code start} names this type, unchecked. Replay ignores the low half of the info byte. */
    boolean claimsType(long start, RecordType type) throws IOException {
        int info = load(layout.recordStart(layout.recordEnd(start, WalRecord.INFO)));
        return window.get(ValueLayout.JAVA_BYTE, info + 1) == type.resourceManager()
                && ((window.get(ValueLayout.JAVA_BYTE, info) ^ type.info()) & 0xF0) == 0;
    }

    /** Whether the next page bears out the length at {@code start}. */
    boolean continuesOnNextPage(long start) throws IOException {
        long next = WalLayout.pageCeiling(start);
        return continuesFor(next, length(start) - (int) (next - start));
    }

    private boolean continuesFor(long pageLsn, int remaining) throws IOException {
        return isWritten(pageLsn) && layout.continuesFor(window, load(pageLsn), pageLsn, remaining);
    }

    /** Where the first record of a written page begins: past the page, if an earlier one fills it. */
    long firstRecord(long pageLsn) throws IOException {
        int continued = Math.clamp(layout.continuedBytes(window, load(pageLsn)), 0, WalLayout.PAGE_BYTES);
        return layout.recordStart(pageLsn) + Bytes.align(continued);
    }

    /** Whether no record has ever begun at {@code lsn}, on a page that was written. */
    boolean isZero(long lsn) throws IOException {
        return length(lsn) == 0;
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
            Path path = segments.apply(start);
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
