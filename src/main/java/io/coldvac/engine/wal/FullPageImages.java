package io.coldvac.engine.wal;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.relation.Redo;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The full-page images of one record, all of one fork, on their way into it and back.
 *
 * <pre>
 * header: id | fork, flags | data length (0) | image length | hole start | image flags | relation (first only) | block
 * </pre>
 */
final class FullPageImages {
    private static final int FORK_BITS = 0x0F;
    private static final int HAS_IMAGE = 0x10;
    private static final int SAME_RELATION = 0x80;
    private static final int HAS_HOLE = 0x01;
    private static final int MOST_HEADER_BYTES = 25;

    private final int applyFlag;
    private final List<FullPageImage> images = new ArrayList<>();

    private record FullPageImage(RelFileLocator locator, ForkType fork, int block, PageHole hole, Page page) {}

    FullPageImages(PgVersion version) {
        applyFlag = version.atLeast(15) ? 0x02 : 0x04;
    }

    /** Gives a page the LSN that replay gives it. A new page must stay all zero. */
    private static void stamp(Page page, long recordEnd) {
        if (!page.isNew()) {
            page.setLsn(recordEnd);
        }
    }

    /** Also zeroes each page's hole, so that the page written in place has the very bytes that replay gives. */
    FullPageImages add(Batch batch, int from, int to) {
        for (int i = from; i < to; i++) {
            Page page = batch.page(i);
            PageHole hole = PageHole.of(page, batch.forkType(), batch.block(i));
            page.bytes().asSlice(hole.start(), hole.length()).fill((byte) 0);
            images.add(new FullPageImage(batch.relation().locator(), batch.forkType(), batch.block(i), hole, page));
        }
        return this;
    }

    void stampAll(long recordEnd) {
        images.forEach(image -> stamp(image.page(), recordEnd));
    }

    int mostHeaderBytes() {
        return images.size() * MOST_HEADER_BYTES;
    }

    void writeHeaders(ByteBuffer target) {
        for (int id = 0; id < images.size(); id++) {
            FullPageImage image = images.get(id);
            boolean hasHole = image.hole().length() > 0;
            target.put((byte) id)
                    .put((byte) (image.fork().number() | HAS_IMAGE | (id == 0 ? 0 : SAME_RELATION)))
                    .putShort((short) 0)
                    .putShort((short) (Page.BYTES - image.hole().length()))
                    .putShort((short) (hasHole ? image.hole().start() : 0))
                    .put((byte) (applyFlag | (hasHole ? HAS_HOLE : 0)));
            if (id == 0) {
                EncodedRecord.putLocator(target, image.locator());
            }
            target.putInt(image.block());
        }
    }

    void addContents(List<MemorySegment> pieces) {
        for (FullPageImage image : images) {
            pieces.add(image.page().bytes().asSlice(0, image.hole().start()));
            pieces.add(image.page().bytes().asSlice(image.hole().end()));
        }
    }

    /** Writes a record's pages in place, through {@code scratch}. Returns false, having written none, if it is malformed. */
    boolean replay(WalRecord record, Page scratch, Redo redo) {
        ByteBuffer body = record.body();
        if (!readHeaders(body, scratch)) {
            return false;
        }
        int at = WalRecord.HEADER_BYTES + body.position();
        for (FullPageImage image : images) {
            PageHole hole = image.hole();
            scratch.clear();
            MemorySegment.copy(record.bytes(), at, scratch.bytes(), 0, hole.start());
            MemorySegment.copy(record.bytes(), at + hole.start(), scratch.bytes(), hole.end(), Page.BYTES - hole.end());
            at += Page.BYTES - hole.length();
            stamp(scratch, record.end());
            redo.writePage(image.locator(), image.fork(), image.block(), scratch);
        }
        return true;
    }

    private boolean readHeaders(ByteBuffer body, Page scratch) {
        images.clear();
        int contentBytes = 0;
        try {
            while (body.remaining() > contentBytes) {
                byte id = body.get();
                if (id == WalRecord.MAIN_DATA) {
                    contentBytes += Byte.toUnsignedInt(body.get());
                    break;
                }
                FullPageImage image = id == images.size() ? readHeader(body, scratch) : null;
                if (image == null) {
                    return false;
                }
                images.add(image);
                contentBytes += Page.BYTES - image.hole().length();
            }
        } catch (BufferUnderflowException e) {
            return false;
        }
        return body.remaining() == contentBytes;
    }

    private @Nullable FullPageImage readHeader(ByteBuffer body, Page scratch) {
        int forkAndFlags = Byte.toUnsignedInt(body.get());
        int dataBytes = body.getShort();
        int holeLength = Page.BYTES - Short.toUnsignedInt(body.getShort());
        PageHole hole = new PageHole(Short.toUnsignedInt(body.getShort()), holeLength);
        int imageFlags = body.get();
        RelFileLocator locator =
                images.isEmpty() ? readLocator(body) : images.getFirst().locator();
        int block = body.getInt();
        Optional<ForkType> fork = ForkType.ofNumber(forkAndFlags & FORK_BITS);
        boolean ours = (forkAndFlags & ~FORK_BITS) == (HAS_IMAGE | (images.isEmpty() ? 0 : SAME_RELATION))
                && (imageFlags & ~HAS_HOLE) == applyFlag
                && dataBytes == 0
                && holeLength >= 0
                && hole.end() <= Page.BYTES;
        return ours && fork.isPresent() ? new FullPageImage(locator, fork.get(), block, hole, scratch) : null;
    }

    static RelFileLocator readLocator(ByteBuffer source) {
        return new RelFileLocator(source.getInt(), source.getInt(), source.getInt());
    }
}
