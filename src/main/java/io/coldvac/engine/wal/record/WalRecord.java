package io.coldvac.engine.wal.record;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.log.Batch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * One record, without the page headers that interrupt it in the log.
 *
 * <pre>
 * 0 length | 4 xid | 8 previous record | 16 info | 17 resource manager | 20 CRC
 * 24 a header for each block | the length of the main data | the full-page images | the main data
 * </pre>
 *
 * @param end the aligned end, which replay gives to the record's pages as their LSN
 */
public record WalRecord(long start, long end, MemorySegment bytes) {
    public static final int HEADER_BYTES = 24;
    /** Of the records that coldvac writes. The server's own can be longer, and read as the end of the log. */
    public static final int MAX_BYTES = Batch.MAX_ATOMIC_PAGES * (Page.BYTES + 32) + 512;

    static final int LENGTH = 0;
    static final int XID = 4;
    static final int PREVIOUS = 8;
    public static final int INFO = 16;
    static final int RESOURCE_MANAGER = 17;
    public static final int CRC = 20;
    /** Stands in place of a block id, before a length of one byte. */
    static final byte MAIN_DATA = (byte) 255;
    /** The same, before a length of four bytes. */
    private static final byte LONG_MAIN_DATA = (byte) 254;

    /** The CRC covers the body first, because the server learns the header's fields last. */
    public static int computeCrc(MemorySegment record) {
        ByteBuffer bytes = record.asByteBuffer();
        CRC32C crc = new CRC32C();
        crc.update(bytes.position(HEADER_BYTES));
        crc.update(bytes.position(0).limit(CRC));
        return (int) crc.getValue();
    }

    /** Empty for a record that coldvac never writes. */
    public Optional<RecordType> type() {
        return RecordType.of(
                bytes.get(ValueLayout.JAVA_BYTE, RESOURCE_MANAGER), bytes.get(ValueLayout.JAVA_BYTE, INFO));
    }

    public int xid() {
        return bytes.get(Bytes.I32, XID);
    }

    public long previous() {
        return bytes.get(Bytes.I64, PREVIOUS);
    }

    ByteBuffer body() {
        return bytes.asSlice(HEADER_BYTES).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The main data, if the record is of this type and holds nothing but {@code length} bytes of it. */
    public Optional<ByteBuffer> mainData(RecordType expected, int length) {
        return dataWithoutBlocks().filter(data -> type().equals(Optional.of(expected)) && data.remaining() == length);
    }

    /** The main data, if the record holds nothing else. */
    public Optional<ByteBuffer> dataWithoutBlocks() {
        ByteBuffer body = body();
        byte id = body.hasRemaining() ? body.get() : 0;
        boolean matches = (id == MAIN_DATA && body.hasRemaining() && Byte.toUnsignedInt(body.get()) == body.remaining())
                || (id == LONG_MAIN_DATA && body.remaining() >= Integer.BYTES && body.getInt() == body.remaining());
        return matches ? Optional.of(body.slice().order(ByteOrder.LITTLE_ENDIAN)) : Optional.empty();
    }
}
