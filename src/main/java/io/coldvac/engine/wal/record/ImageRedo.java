package io.coldvac.engine.wal.record;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.relation.Redo;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.DataFormatException;

/** Puts the pages of records that {@link FullPageImages} made in place. */
public final class ImageRedo {
    private final WalDialect dialect;
    private final Page page = Page.allocate();

    private record Header(
            RelFileLocator locator,
            ForkType fork,
            int block,
            PageHole hole,
            WalCompression compression,
            int storedBytes) {}

    public ImageRedo(WalDialect dialect) {
        this.dialect = dialect;
    }

    /** Returns false, having written no page, if the record is malformed. */
    public boolean redo(WalRecord record, Redo redo) {
        ByteBuffer body = record.body();
        List<Header> headers;
        List<byte[]> images = new ArrayList<>();
        try {
            headers = readHeaders(body);
            for (Header header : headers) {
                byte[] stored = new byte[header.storedBytes()];
                body.get(stored);
                images.add(header.compression()
                        .expand(stored, Page.BYTES - header.hole().length()));
            }
        } catch (BufferUnderflowException | DataFormatException e) {
            return false;
        }
        for (int i = 0; i < headers.size(); i++) {
            Header header = headers.get(i);
            restore(images.get(i), header.hole());
            FullPageImages.stamp(page, record.end());
            redo.writePage(header.locator(), header.fork(), header.block(), page);
        }
        return true;
    }

    private void restore(byte[] image, PageHole hole) {
        page.clear();
        MemorySegment.copy(image, 0, page.bytes(), ValueLayout.JAVA_BYTE, 0, hole.start());
        MemorySegment.copy(
                image, hole.start(), page.bytes(), ValueLayout.JAVA_BYTE, hole.end(), Page.BYTES - hole.end());
    }

    private List<Header> readHeaders(ByteBuffer body) throws DataFormatException {
        List<Header> headers = new ArrayList<>();
        int contentBytes = 0;
        while (body.remaining() > contentBytes) {
            if (body.get(body.position()) == WalRecord.MAIN_DATA) {
                body.get();
                contentBytes += Byte.toUnsignedInt(body.get());
                break;
            }
            headers.add(readHeader(body, headers));
            contentBytes += headers.getLast().storedBytes();
        }
        if (body.remaining() != contentBytes) {
            throw new DataFormatException("the headers do not match the contents");
        }
        return headers;
    }

    private Header readHeader(ByteBuffer body, List<Header> before) throws DataFormatException {
        Optional<ForkType> fork = BlockReference.readStart(body, before.size(), true);
        int storedBytes = Short.toUnsignedInt(body.getShort());
        int holeStart = Short.toUnsignedInt(body.getShort());
        int flags = Byte.toUnsignedInt(body.get());
        WalCompression compression = Arrays.stream(WalCompression.values())
                .filter(method -> (flags & ~FullPageImages.HAS_HOLE) == (dialect.applyImage() | dialect.flagOf(method)))
                .findFirst()
                .orElseThrow(() -> new DataFormatException("an image has unknown flags"));
        int holeLength = Page.BYTES - storedBytes;
        if (compression != WalCompression.OFF) {
            holeLength = (flags & FullPageImages.HAS_HOLE) == 0 ? 0 : Short.toUnsignedInt(body.getShort());
        }
        PageHole hole = new PageHole(holeStart, holeLength);
        if (fork.isEmpty() || holeLength < 0 || hole.end() > Page.BYTES) {
            throw new DataFormatException("an image has an impossible header");
        }
        RelFileLocator locator = before.isEmpty()
                ? BlockReference.readLocator(body)
                : before.getFirst().locator();
        return new Header(locator, fork.get(), body.getInt(), hole, compression, storedBytes);
    }
}
