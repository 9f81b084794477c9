package io.coldvac.engine.wal.record;

import io.coldvac.engine.format.RelFileLocator;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A record that lacks only its link to the one before. Any thread can make one, the body's CRC included. Its pieces
 * point into the pages, so each page is copied once, when the record is placed.
 */
public final class EncodedRecord {
    public static final int MAX_MAIN_DATA_BYTES = 255;

    private final ByteBuffer head;
    private final List<MemorySegment> pieces = new ArrayList<>();
    private final CRC32C crc = new CRC32C();

    /** A record that names no block. */
    public EncodedRecord(RecordType type, int xid, byte[] mainData) {
        this(type, xid, ByteBuffer.allocate(0), List.of(), mainData);
    }

    EncodedRecord(RecordType type, int xid, ByteBuffer blockHeaders, List<MemorySegment> images, byte[] mainData) {
        head = ByteBuffer.allocate(WalRecord.HEADER_BYTES + blockHeaders.remaining() + 2)
                .order(ByteOrder.LITTLE_ENDIAN)
                .position(WalRecord.HEADER_BYTES)
                .put(blockHeaders);
        if (mainData.length > 0) {
            head.put(WalRecord.MAIN_DATA).put((byte) mainData.length);
        }
        pieces.add(MemorySegment.ofBuffer(head.flip()));
        pieces.addAll(images);
        pieces.add(MemorySegment.ofArray(mainData));

        int length = head.limit();
        crc.update(head.slice(WalRecord.HEADER_BYTES, length - WalRecord.HEADER_BYTES));
        for (MemorySegment piece : pieces.subList(1, pieces.size())) {
            crc.update(piece.asByteBuffer());
            length += (int) piece.byteSize();
        }
        head.putInt(WalRecord.LENGTH, length)
                .putInt(WalRecord.XID, xid)
                .put(WalRecord.INFO, type.info())
                .put(WalRecord.RESOURCE_MANAGER, type.resourceManager());
    }

    public int length() {
        return head.getInt(WalRecord.LENGTH);
    }

    public int xid() {
        return head.getInt(WalRecord.XID);
    }

    /** Finishes the header and its CRC, which can be done only once, and returns the record's bytes in order. */
    public List<MemorySegment> linkTo(long previous) {
        crc.update(head.putLong(WalRecord.PREVIOUS, previous).slice(0, WalRecord.CRC));
        head.putInt(WalRecord.CRC, (int) crc.getValue());
        return pieces;
    }

    public static ByteBuffer putLocator(ByteBuffer target, RelFileLocator locator) {
        return target.putInt(locator.tablespace()).putInt(locator.database()).putInt(locator.relNumber());
    }
}
