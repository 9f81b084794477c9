package io.coldvac.engine.wal.record;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.format.VisibilityPage;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.relation.Redo;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What takes the place of {@link AllVisible} from PostgreSQL 19 on: a prune record without items or an image, which sets
 * PD_ALL_VISIBLE and the page's bit in the visibility map together.
 *
 * <p>A standby must never have a bit that its primary lacks, since nothing would clear it. So the records wait for the
 * batch with the map's page, and go just before its image. A table that fails before that leaves the flag on the primary alone,
 * as a crash of the server can. Any thread may use this.
 *
 * <pre>block 0: the heap page | block 1: the map's page | main data: flags</pre>
 */
public final class VisibleInMap {
    private static final byte[] SETS_ALL_VISIBLE = {0, 1};

    private final Map<RelFileLocator, BitSet> waiting = new HashMap<>();

    public synchronized void defer(RelFileLocator locator, int block) {
        waiting.computeIfAbsent(locator, _ -> new BitSet()).set(block);
    }

    /** The records that must precede the batch's own. There may be a million, so they are made as they are taken. */
    public Stream<EncodedRecord> before(Batch batch) {
        if (batch.kind() != Batch.Kind.PAGES || batch.forkType() != ForkType.VISIBILITY_MAP) {
            return Stream.empty();
        }
        return takeMarkedIn(batch).stream()
                .mapToObj(block -> encode(batch.relation().locator(), block));
    }

    private synchronized BitSet takeMarkedIn(Batch map) {
        BitSet marked = new BitSet();
        waiting.computeIfPresent(map.relation().locator(), (_, blocks) -> {
            for (int i = 0; i < map.count(); i++) {
                for (int block = blocks.nextSetBit(map.block(i) * VisibilityPage.HEAP_BLOCKS);
                        block >= 0 && VisibilityPage.blockOf(block) == map.block(i);
                        block = blocks.nextSetBit(block + 1)) {
                    marked.set(block, (VisibilityPage.bits(map.page(i), block) & VisibilityPage.ALL_VISIBLE) != 0);
                }
            }
            blocks.andNot(marked);
            return blocks.isEmpty() ? null : blocks;
        });
        return marked;
    }

    private static EncodedRecord encode(RelFileLocator locator, int block) {
        ByteBuffer headers = ByteBuffer.allocate(AllVisible.HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        BlockReference.putStart(headers, 0, ForkType.MAIN, false);
        BlockReference.putEnd(headers, 0, locator, block);
        BlockReference.putStart(headers, 1, ForkType.VISIBILITY_MAP, false);
        BlockReference.putEnd(headers, 1, locator, VisibilityPage.blockOf(block));
        return new EncodedRecord(RecordType.HEAP_PRUNE, Xids.INVALID, headers.flip(), List.of(), SETS_ALL_VISIBLE);
    }

    /**
     * Sets the bit too, since a standby may get the record although the map's image was lost. Returns false, having done
     * nothing, for another kind of prune record.
     */
    public static boolean redo(WalRecord record, Redo redo) {
        ByteBuffer body = record.body();
        if (body.remaining() != AllVisible.HEADER_BYTES + 2 + SETS_ALL_VISIBLE.length
                || !BlockReference.readStart(body, 0, false).equals(Optional.of(ForkType.MAIN))) {
            return false;
        }
        RelFileLocator locator = BlockReference.readLocator(body);
        int block = body.getInt();
        if (AllVisible.setFlag(redo, locator, block)) {
            Page map = Page.allocate();
            redo.readPage(locator, ForkType.VISIBILITY_MAP, VisibilityPage.blockOf(block), map);
            if (map.isNew()) {
                map.initialize(0);
            }
            VisibilityPage.addBits(map, block, VisibilityPage.ALL_VISIBLE);
            redo.writePage(locator, ForkType.VISIBILITY_MAP, VisibilityPage.blockOf(block), map);
        }
        return true;
    }
}
