package io.coldvac.engine.server;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.VisibilityPage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/**
 * Copies the pages of an unlogged table that even a reader may write to, by setting hint bits or by pruning. No WAL
 * could mend such a write if it were torn. A table that was just vacuumed has few of them, or none.
 *
 * <pre>a copy, for each page of one segment: 0 position in the segment | 8 the page</pre>
 */
final class UnsettledPages {
    private static final int SETTLED = HeapTuple.XMIN_COMMITTED | HeapTuple.XMAX_INVALID;
    private static final int ENTRY_BYTES = Long.BYTES + Page.BYTES;

    private final Storage storage;
    private final Page page = Page.allocate();
    private final MemorySegment position = MemorySegment.ofArray(new byte[Long.BYTES]);

    UnsettledPages(Storage storage) {
        this.storage = storage;
    }

    /** The heap blocks that need not be read. */
    BitSet frozenIn(Path visibilityMap) throws IOException {
        BitSet frozen = new BitSet();
        if (!Files.exists(visibilityMap)) {
            return frozen;
        }
        try (StorageFile map = storage.open(visibilityMap, false)) {
            for (int block = 0; block < map.size() / Page.BYTES; block++) {
                map.read(page.bytes(), (long) block * Page.BYTES);
                for (int i = 0; i < VisibilityPage.HEAP_BLOCKS; i++) {
                    if ((VisibilityPage.bits(page, i) & VisibilityPage.ALL_FROZEN) != 0) {
                        frozen.set(block * VisibilityPage.HEAP_BLOCKS + i);
                    }
                }
            }
        }
        return frozen;
    }

    /** Makes no copy if there is no such page. {@code frozen} counts from the segment's first block. */
    void save(Path segment, BitSet frozen, Path copy) throws IOException {
        try (StorageFile heap = storage.open(segment, false)) {
            int block = nextUnsettled(heap, frozen, 0);
            if (block < 0) {
                return;
            }
            try (StorageFile saved = storage.create(copy, segment)) {
                for (long at = 0; block >= 0; block = nextUnsettled(heap, frozen, block + 1), at += ENTRY_BYTES) {
                    position.set(Bytes.I64, 0, (long) block * Page.BYTES);
                    saved.write(position, at);
                    saved.write(page.bytes(), at + Long.BYTES);
                }
                saved.sync();
            }
        }
    }

    void putBack(Path segment, Path copy) throws IOException {
        try (StorageFile heap = storage.open(segment, true);
                StorageFile saved = storage.open(copy, false)) {
            for (long at = 0, end = saved.size(); at < end; at += ENTRY_BYTES) {
                saved.read(position, at);
                saved.read(page.bytes(), at + Long.BYTES);
                heap.write(page.bytes(), position.get(Bytes.I64, 0));
            }
            heap.sync();
        }
    }

    /** Leaves that block in {@link #page}. Returns -1 if there is none. */
    private int nextUnsettled(StorageFile heap, BitSet frozen, int from) throws IOException {
        long blocks = heap.size() / Page.BYTES;
        for (int block = frozen.nextClearBit(from); block < blocks; block = frozen.nextClearBit(block + 1)) {
            heap.read(page.bytes(), (long) block * Page.BYTES);
            if (!isSettled()) {
                return block;
            }
        }
        return -1;
    }

    private boolean isSettled() {
        try {
            page.checkHeader();
            for (int item = 1; item <= page.maxOffset(); item++) {
                if (LinePointer.state(page.linePointer(item)) == LinePointer.NORMAL
                        && (HeapTuple.infomask(page, page.item(item, HeapTuple.HEADER_BYTES)) & SETTLED) != SETTLED) {
                    return false;
                }
            }
            return page.pruneXid() == 0;
        } catch (CorruptPageException _) {
            return false;
        }
    }
}
