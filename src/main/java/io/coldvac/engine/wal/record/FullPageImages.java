package io.coldvac.engine.wal.record;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.log.Batch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes records of one batch's full-page images, on one thread. {@link ImageRedo} reads them back.
 *
 * <pre>
 * header: id | fork, flags | data length (0) | image length | hole start | image flags
 *         | hole length (if compressed, with a hole) | relation (first only) | block
 * </pre>
 */
public final class FullPageImages implements AutoCloseable {
    static final int HAS_HOLE = 0x01;

    private static final int MOST_HEADER_BYTES = 27;

    private final WalDialect dialect;
    private final int compressedFlag;
    private final @Nullable Packer packer;

    /** A compressor with its input and its output. */
    private static final class Packer {
        final WalCompression.Compressor compressor;
        final byte[] image = new byte[Page.BYTES];
        final byte[] packed = new byte[2 * Page.BYTES];

        Packer(WalCompression compression) {
            compressor = compression.compressor();
        }

        /** Null if that would save nothing. */
        byte @Nullable [] pack(Page page, PageHole hole) {
            int length = Page.BYTES - hole.length();
            MemorySegment.copy(page.bytes(), ValueLayout.JAVA_BYTE, 0, image, 0, hole.start());
            MemorySegment.copy(
                    page.bytes(), ValueLayout.JAVA_BYTE, hole.end(), image, hole.start(), length - hole.start());
            int bytes = compressor.compress(image, length, packed);
            return bytes + Short.BYTES < length ? Arrays.copyOf(packed, bytes) : null;
        }
    }

    public FullPageImages(WalDialect dialect, WalCompression compression) {
        this.dialect = dialect;
        compressedFlag = dialect.flagOf(compression);
        packer = compressedFlag == 0 ? null : new Packer(compression);
    }

    /** Gives a page the LSN that replay gives it. A new page must stay all zero. */
    public static void stamp(Page page, long recordEnd) {
        if (!page.isNew()) {
            page.setLsn(recordEnd);
        }
    }

    /** Also zeroes each page's hole, so that the page written in place has the very bytes that replay gives. */
    public EncodedRecord encode(RecordType type, Batch batch, int[] indexes, byte[] mainData) {
        ByteBuffer headers =
                ByteBuffer.allocate(indexes.length * MOST_HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        List<MemorySegment> contents = new ArrayList<>(2 * indexes.length);
        for (int id = 0; id < indexes.length; id++) {
            Page page = batch.page(indexes[id]);
            int block = batch.block(indexes[id]);
            PageHole hole = PageHole.of(page, batch.forkType(), block);
            page.bytes().asSlice(hole.start(), hole.length()).fill((byte) 0);
            BlockReference.putStart(headers, id, batch.forkType(), true);
            addImage(page, hole, headers, contents);
            BlockReference.putEnd(headers, id, batch.relation().locator(), block);
        }
        return new EncodedRecord(type, Xids.INVALID, headers.flip(), contents, mainData);
    }

    private void addImage(Page page, PageHole hole, ByteBuffer headers, List<MemorySegment> contents) {
        byte[] packed = packer == null ? null : packer.pack(page, hole);
        boolean hasHole = hole.length() > 0;
        headers.putShort((short) (packed == null ? Page.BYTES - hole.length() : packed.length))
                .putShort((short) (hasHole ? hole.start() : 0))
                .put((byte) (dialect.applyImage() | (hasHole ? HAS_HOLE : 0) | (packed == null ? 0 : compressedFlag)));
        if (packed == null) {
            contents.add(page.bytes().asSlice(0, hole.start()));
            contents.add(page.bytes().asSlice(hole.end()));
            return;
        }
        if (hasHole) {
            headers.putShort((short) hole.length());
        }
        contents.add(MemorySegment.ofArray(packed));
    }

    @Override
    public void close() {
        if (packer != null) {
            packer.compressor.close();
        }
    }
}
