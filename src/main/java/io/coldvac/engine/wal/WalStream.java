package io.coldvac.engine.wal;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.log.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Lays records out in pages, and writes the pages in large runs. Only {@link #sync} makes anything durable. */
final class WalStream implements Closeable {
    /** The smallest segment, so that an aligned window never spans two. It also stays in the processor's cache. */
    private static final int WINDOW_BYTES = 1 << 20;

    private final Arena arena = Arena.ofShared();
    private final WalLayout layout;
    private final SegmentFiles files;
    private final RecordBuilder builder;
    private final MemorySegment window = arena.allocate(WINDOW_BYTES, WalLayout.PAGE_BYTES);
    private WalPosition position;
    private long written;
    private long synced;

    WalStream(Storage storage, WalLayout layout, PgVersion version, WalPosition start) {
        this.layout = layout;
        files = new SegmentFiles(storage, layout, start);
        builder = new RecordBuilder(arena, version);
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
            arena.close();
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
        mainData.accept(builder.begin(type, xid));
        appendBuilt();
    }

    /** Appends a record with the batch's pages from {@code from} up to {@code to}, and sets their LSNs. */
    void append(RecordType type, byte[] mainData, Batch batch, int from, int to) {
        builder.begin(type, Xids.INVALID).put(mainData);
        builder.addPages(batch, from, to);
        appendBuilt();
        for (int i = from; i < to; i++) {
            PageImages.stamp(batch.page(i), position.end());
        }
    }

    private void appendBuilt() {
        MemorySegment record = builder.build(position.lastRecord());
        int length = (int) record.byteSize();
        long start = nextRecordStart();
        long at = position.end();
        for (int done = 0; done < length; ) {
            if (WalLayout.offsetInPage(at) == 0) {
                if (offsetInWindow(at) == 0) {
                    writeUpTo(at);
                }
                layout.writeHeader(window, offsetInWindow(at), at, done == 0 ? 0 : length - done);
                at = layout.recordStart(at);
            }
            int piece = Math.min(length - done, WalLayout.PAGE_BYTES - WalLayout.offsetInPage(at));
            MemorySegment.copy(record, done, window, offsetInWindow(at), piece);
            at += piece;
            done += piece;
        }
        long end = (at + 7) & ~7L;
        slice(at, end).fill((byte) 0);
        position = position.after(start, end, builder.xid());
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

    private static int offsetInWindow(long lsn) {
        return (int) lsn & (WINDOW_BYTES - 1);
    }

    @Override
    public void close() throws IOException {
        try (arena) {
            files.close();
        }
    }
}
