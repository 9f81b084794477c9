package io.coldvac.engine.wal;

import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.log.Batch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Assembles one record at a time in a buffer that is reused. Page images go in first, then the main data. */
final class RecordBuilder {
    private static final int MAX_MAIN_DATA_BYTES = 255;

    private final MemorySegment buffer;
    private final ByteBuffer bytes;
    private final ByteBuffer mainData = ByteBuffer.allocate(MAX_MAIN_DATA_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final PageImages images;
    private RecordType type = RecordType.PAGE_IMAGES;
    private int xid;

    RecordBuilder(Arena arena, PgVersion version) {
        buffer = arena.allocate(WalRecord.MAX_BYTES, 64);
        bytes = buffer.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        images = new PageImages(version);
    }

    /** Starts a record and returns the buffer for its main data. */
    ByteBuffer begin(RecordType newType, int newXid) {
        type = newType;
        xid = newXid;
        images.clear();
        return mainData.clear();
    }

    /** Adds the batch's pages from {@code from} up to {@code to}. */
    void addPages(Batch batch, int from, int to) {
        images.set(batch, from, to);
    }

    int xid() {
        return xid;
    }

    /** The whole record, valid until the next one is built. */
    MemorySegment build(long previous) {
        bytes.clear().position(WalRecord.HEADER_BYTES);
        images.writeHeaders(bytes);
        int mainBytes = mainData.position();
        if (mainBytes > 0) {
            bytes.put(WalRecord.MAIN_DATA).put((byte) mainBytes);
        }
        bytes.position(images.writeContents(buffer, bytes.position()));
        bytes.put(mainData.array(), 0, mainBytes);

        MemorySegment record = buffer.asSlice(0, bytes.position());
        bytes.putInt(WalRecord.LENGTH, bytes.position())
                .putInt(WalRecord.XID, xid)
                .putLong(WalRecord.PREVIOUS, previous)
                .put(WalRecord.INFO, type.info())
                .put(WalRecord.RESOURCE_MANAGER, type.resourceManager());
        bytes.putInt(WalRecord.CRC, WalRecord.computeCrc(record));
        return record;
    }

    static ByteBuffer putLocator(ByteBuffer target, RelFileLocator locator) {
        return target.putInt(locator.tablespace()).putInt(locator.database()).putInt(locator.relNumber());
    }
}
