package io.coldvac.engine.wal.record;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.format.VisibilityPage;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.relation.Redo;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;

/**
 * The record that sets PD_ALL_VISIBLE on a heap page without an image of it. The page keeps its LSN, and its hint bits
 * are not logged at all.
 *
 * <p>The server's record also sets bits in the visibility map, and raises the conflict with old snapshots. Ours names
 * the map's page but sets no bit: the map follows as images, after every heap page that it vouches for. Nor has it a
 * horizon, since {@code StandbyGuard} has raised the conflict before.
 *
 * <p>PostgreSQL 19 has no such record: see {@link VisibleInMap}.
 *
 * <pre>block 0: the map's page | block 1: the heap page | main data: horizon (none), bits for the map (none)</pre>
 */
public final class AllVisible {
    static final int HEADER_BYTES = 28;
    private static final byte[] MAIN_DATA = new byte[5];

    private AllVisible() {}

    public static EncodedRecord encode(RelFileLocator locator, int block) {
        ByteBuffer headers = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        BlockReference.putStart(headers, 0, ForkType.VISIBILITY_MAP, false);
        BlockReference.putEnd(headers, 0, locator, VisibilityPage.blockOf(block));
        BlockReference.putStart(headers, 1, ForkType.MAIN, false);
        BlockReference.putEnd(headers, 1, locator, block);
        return new EncodedRecord(RecordType.HEAP_VISIBLE, Xids.INVALID, headers.flip(), List.of(), MAIN_DATA);
    }

    /**
     * The page may be torn, which leaves it sound, or of a later record, which is then redone too. Returns false,
     * having done nothing, if the record is malformed.
     */
    public static boolean redo(WalRecord record, Redo redo) {
        ByteBuffer body = record.body();
        if (body.remaining() != HEADER_BYTES + 2 + MAIN_DATA.length
                || BlockReference.readStart(body, 0, false).isEmpty()) {
            return false;
        }
        RelFileLocator locator = BlockReference.readLocator(body);
        body.getInt();
        if (!BlockReference.readStart(body, 1, false).equals(Optional.of(ForkType.MAIN))) {
            return false;
        }
        setFlag(redo, locator, body.getInt());
        return true;
    }

    /** Returns false if the page is gone. */
    static boolean setFlag(Redo redo, RelFileLocator locator, int block) {
        Page page = Page.allocate();
        if (!redo.readPage(locator, ForkType.MAIN, block, page) || page.isNew()) {
            return false;
        }
        page.setFlag(Page.ALL_VISIBLE, true);
        redo.writePage(locator, ForkType.MAIN, block, page);
        return true;
    }
}
