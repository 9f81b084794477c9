package io.coldvac.engine.log;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.relation.Redo;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A reusable view of one batch in a {@link SliceLog}.
 *
 * <pre>
 * 0 length  4 CRC-32C of the record's position and all that follows  8 truncation?  9 atomic?  10 fork
 * 12 tablespace  16 database  20 relation  24 pages, or the new length  28 block numbers, then the pages as one zstd frame
 * </pre>
 */
public final class SliceLogRecord {
    private static final int CRC = 4;
    private static final int TRUNCATION = 8;
    private static final int ATOMIC = 9;
    private static final int FORK = 10;
    private static final int LOCATOR = 12;
    private static final int COUNT = 24;
    private static final int HEAD_BYTES = 28;

    private static final int MAX_PAGES = RunBuffer.BLOCKS;
    private static final int FASTEST_LEVEL = 1;

    /** Two pages more than the content is ample for zstd's worst case and the block numbers. */
    private static final int MAX_BYTES = (MAX_PAGES + 2) * Page.BYTES;

    private final byte[] bytes = new byte[MAX_BYTES];
    private final ByteBuffer fields = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    private final byte[] content = new byte[MAX_PAGES * Page.BYTES];
    private final List<Page> pages = new ArrayList<>();

    SliceLogRecord() {}

    public Batch.Kind kind() {
        return bytes[TRUNCATION] != 0 ? Batch.Kind.TRUNCATE : Batch.Kind.PAGES;
    }

    public RelFileLocator locator() {
        return new RelFileLocator(fields.getInt(LOCATOR), fields.getInt(LOCATOR + 4), fields.getInt(LOCATOR + 8));
    }

    public ForkType forkType() {
        return ForkType.ofNumber(bytes[FORK]).orElseThrow();
    }

    public boolean isAtomic() {
        return bytes[ATOMIC] != 0;
    }

    public int truncateTo() {
        return fields.getInt(COUNT);
    }

    public int[] blocks() {
        int[] blocks = new int[count()];
        Arrays.setAll(blocks, i -> fields.getInt(HEAD_BYTES + i * Integer.BYTES));
        return blocks;
    }

    /** One for each of {@link #blocks}. Their checksums are not set. */
    public Page[] pages() {
        int frame = HEAD_BYTES + count() * Integer.BYTES;
        long size;
        try {
            size = Zstd.decompressByteArray(content, 0, content.length, bytes, frame, length() - frame);
        } catch (ZstdException e) {
            size = -1;
        }
        if (size != (long) count() * Page.BYTES) {
            throw new ColdvacException(
                    ErrorCode.SLICE_INCOMPLETE,
                    "The slice's change log " + SliceLog.FILE + " has a malformed record. Make a new slice.");
        }
        Page[] copies = new Page[count()];
        for (int i = 0; i < copies.length; i++) {
            if (i == pages.size()) {
                pages.add(Page.allocate());
            }
            copies[i] = pages.get(i);
            copies[i].bytes().copyFrom(pageOf(content, i));
        }
        return copies;
    }

    void redo(Redo redo) {
        if (kind() == Batch.Kind.TRUNCATE) {
            redo.truncate(locator(), forkType(), truncateTo());
            return;
        }
        int[] blocks = blocks();
        Page[] copies = pages();
        for (int i = 0; i < blocks.length; i++) {
            redo.writePage(locator(), forkType(), blocks[i], copies[i]);
        }
    }

    int length() {
        return fields.getInt(0);
    }

    /** The whole record but for its CRC, which covers its position. */
    static ByteBuffer encode(Batch batch) {
        byte[] content = new byte[batch.count() * Page.BYTES];
        for (int i = 0; i < batch.count(); i++) {
            pageOf(content, i).copyFrom(batch.page(i).bytes());
        }
        byte[] frame = Zstd.compress(content, FASTEST_LEVEL);
        boolean truncation = batch.kind() == Batch.Kind.TRUNCATE;
        RelFileLocator locator = batch.relation().locator();
        ByteBuffer record = ByteBuffer.allocate(HEAD_BYTES + batch.count() * Integer.BYTES + frame.length)
                .order(ByteOrder.LITTLE_ENDIAN);
        record.putInt(record.capacity())
                .putInt(0)
                .put((byte) (truncation ? 1 : 0))
                .put((byte) (batch.isAtomic() ? 1 : 0))
                .putShort((short) batch.forkType().number())
                .putInt(locator.tablespace())
                .putInt(locator.database())
                .putInt(locator.relNumber())
                .putInt(truncation ? batch.truncateTo() : batch.count());
        for (int i = 0; i < batch.count(); i++) {
            record.putInt(batch.block(i));
        }
        return record.put(frame).flip();
    }

    static void place(ByteBuffer encoded, StorageFile file, long position) throws IOException {
        file.write(MemorySegment.ofBuffer(encoded.putInt(CRC, crc(encoded, position))), position);
    }

    void write(StorageFile file, long position) throws IOException {
        file.write(MemorySegment.ofArray(bytes).asSlice(0, length()), position);
    }

    /** Reads the fixed fields alone, and tells whether they could be those of a record that ends by {@code end}. */
    boolean readHead(StorageFile file, long position, long end) throws IOException {
        if (end - position < HEAD_BYTES) {
            return false;
        }
        file.read(MemorySegment.ofArray(bytes).asSlice(0, HEAD_BYTES), position);
        return fields.getInt(COUNT) >= 0
                && count() <= (isAtomic() ? Batch.MAX_ATOMIC_PAGES : MAX_PAGES)
                && length() >= HEAD_BYTES + count() * Integer.BYTES
                && length() <= Math.min(MAX_BYTES, end - position)
                && ForkType.ofNumber(bytes[FORK]).isPresent();
    }

    /** Tells whether a whole and sound record was there. */
    boolean read(StorageFile file, long position, long end) throws IOException {
        if (!readHead(file, position, end)) {
            return false;
        }
        file.read(MemorySegment.ofArray(bytes).asSlice(HEAD_BYTES, length() - HEAD_BYTES), position + HEAD_BYTES);
        return fields.getInt(CRC) == crc(fields, position)
                && Arrays.stream(blocks()).allMatch(block -> block >= 0);
    }

    private int count() {
        return kind() == Batch.Kind.TRUNCATE ? 0 : fields.getInt(COUNT);
    }

    private static MemorySegment pageOf(byte[] content, int index) {
        return MemorySegment.ofArray(content).asSlice((long) index * Page.BYTES, Page.BYTES);
    }

    private static int crc(ByteBuffer record, long position) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(Long.BYTES).putLong(position).array());
        crc.update(record.slice(TRUNCATION, record.getInt(0) - TRUNCATION));
        return (int) crc.getValue();
    }
}
