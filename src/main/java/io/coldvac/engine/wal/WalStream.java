package io.coldvac.engine.wal;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.wal.record.EncodedRecord;
import io.coldvac.engine.wal.record.RecordType;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/** Lays records out in pages, and writes the pages in large runs. Only {@link #sync} makes anything durable. */
final class WalStream implements Closeable {
    private final WalLayout layout;
    private final WriteWindows windows = new WriteWindows();
    private final SegmentFiles files;

    /** No more than a segment, so that an aligned window never spans two. */
    private final int windowBytes;

    private MemorySegment window = windows.next();
    private WalPosition position;
    private long written;
    private long synced;

    WalStream(Storage storage, WalLayout layout, WalPosition start) {
        this.layout = layout;
        files = new SegmentFiles(storage, layout, start, windows);
        windowBytes = Math.min(WriteWindows.BYTES, layout.segmentBytes());
        position = start;
        written = start.end();
        synced = start.end();
        readLastPage(storage);
    }

    /** Pages are written whole, so the records that are already on the last one are written again, unchanged. */
    private void readLastPage(Storage storage) {
        long page = WalLayout.pageStart(written);
        if (page == written) {
            return;
        }
        Path path = layout.segmentPath(page);
        try (StorageFile file = storage.open(path, false)) {
            file.read(slice(page, written), layout.offsetInSegment(page));
        } catch (IOException e) {
            windows.close();
            throw ColdvacException.io("read", path, e);
        }
    }

    WalPosition position() {
        return position;
    }

    long nextRecordStart() {
        return layout.recordStart(position.end());
    }

    /** Appends a record that belongs to no transaction and holds only what {@code mainData} puts. */
    void append(RecordType type, Consumer<ByteBuffer> mainData) {
        append(type, Xids.INVALID, mainData);
    }

    void append(RecordType type, int xid, Consumer<ByteBuffer> mainData) {
        ByteBuffer data = ByteBuffer.allocate(EncodedRecord.MAX_MAIN_DATA_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        mainData.accept(data);
        append(new EncodedRecord(type, xid, Arrays.copyOf(data.array(), data.position())));
    }

    void append(EncodedRecord record) {
        long start = nextRecordStart();
        long at = position.end();
        int left = record.length();
        for (MemorySegment piece : record.linkTo(position.lastRecord())) {
            for (long done = 0; done < piece.byteSize(); ) {
                if (WalLayout.offsetInPage(at) == 0) {
                    if (offsetInWindow(at) == 0) {
                        writeUpTo(at);
                        window = windows.next();
                    }
                    layout.writeHeader(window, offsetInWindow(at), at, left == record.length() ? 0 : left);
                    at = layout.recordStart(at);
                }
                int bytes = (int) Math.min(piece.byteSize() - done, WalLayout.PAGE_BYTES - WalLayout.offsetInPage(at));
                MemorySegment.copy(piece, done, window, offsetInWindow(at), bytes);
                at += bytes;
                done += bytes;
                left -= bytes;
            }
        }
        long end = (at + 7) & ~7L;
        slice(at, end).fill((byte) 0);
        position = position.after(start, end, record.xid());
    }

    void sync() {
        if (synced != position.end()) {
            writeUpTo(position.end());
            files.sync();
            synced = position.end();
        }
    }

    /** Syncs for the last time. Something must have been appended. */
    void seal() {
        writeUpTo(position.end());
        files.completeLength();
        sync();
    }

    private void writeUpTo(long end) {
        if (end > written) {
            long from = WalLayout.pageStart(written);
            long to = WalLayout.pageCeiling(end);
            slice(end, to).fill((byte) 0);
            files.write(slice(from, to), from);
            written = end;
        }
    }

    private MemorySegment slice(long fromLsn, long toLsn) {
        return window.asSlice(offsetInWindow(fromLsn), toLsn - fromLsn);
    }

    private int offsetInWindow(long lsn) {
        return (int) lsn & (windowBytes - 1);
    }

    @Override
    public void close() throws IOException {
        try (files) {
            windows.close();
        }
    }
}
