package io.coldvac.engine.wal;

import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * What lies beyond the end of WAL. Pages from a segment's former life are harmless, since their addresses give them
 * away. Pages once written for these very addresses are not: after a crash, a record among them could be taken for
 * the sequel of a new one.
 */
final class WalTail {
    /** A file system's block. Zeroing only those that hold something needs no new space, even in a sparse file. */
    private static final int BLOCK_BYTES = 4096;

    private static final int CHUNK_BYTES = 1 << 20;

    private WalTail() {}

    /** Whether the WAL really stops at {@code end}, as it does unless it is newer than the control file. */
    static boolean isClean(Storage storage, WalLayout layout, long end) throws IOException {
        WalReader reader = new WalReader(storage, layout, WalLayout.PAGE_BYTES);
        return (WalLayout.offsetInPage(end) == 0 || reader.isZero(end))
                && !reader.isWritten(WalLayout.pageCeiling(end));
    }

    /** Durably leaves only zeros after {@code end}, in a segment of full length, and no later segment. */
    static void erase(Storage storage, WalLayout layout, long end) throws IOException {
        for (String name : storage.list(layout.directory())) {
            if (layout.isSegmentAfter(name, end - 1)) {
                storage.delete(layout.directory().resolve(name));
            }
        }
        storage.syncDirectory(layout.directory());
        if (layout.offsetInSegment(end) != 0) {
            try (StorageFile file = storage.open(layout.segmentPath(end), true)) {
                zeroFrom(file, layout.offsetInSegment(end));
                file.setLength(layout.segmentBytes());
                file.sync();
            }
        }
    }

    private static void zeroFrom(StorageFile file, long offset) throws IOException {
        MemorySegment zeros = MemorySegment.ofArray(new byte[CHUNK_BYTES]);
        MemorySegment chunk = MemorySegment.ofArray(new byte[CHUNK_BYTES]);
        long size = file.size();
        for (long at = offset; at < size; ) {
            long length = Math.min(size - at, CHUNK_BYTES - at % CHUNK_BYTES);
            file.read(chunk.asSlice(0, length), at);
            long runStart = 0;
            for (long from = 0; from < length; ) {
                long to = Math.min(length, from + BLOCK_BYTES - (at + from) % BLOCK_BYTES);
                if (MemorySegment.mismatch(chunk, from, to, zeros, from, to) < 0) {
                    writeZeros(file, zeros, at + runStart, at + from);
                    runStart = to;
                }
                from = to;
            }
            writeZeros(file, zeros, at + runStart, at + length);
            at += length;
        }
    }

    private static void writeZeros(StorageFile file, MemorySegment zeros, long from, long to) throws IOException {
        if (to > from) {
            file.write(zeros.asSlice(0, to - from), from);
        }
    }
}
