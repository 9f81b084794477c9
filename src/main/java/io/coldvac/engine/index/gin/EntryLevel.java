package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.page.NewFork;
import java.lang.foreign.MemorySegment;

/** One level of a new entry tree. */
final class EntryLevel extends GinLevel<EntryLevel> {
    /** Left free, so that the first new TIDs do not split every page. */
    private static final int SPARE_BYTES = Page.BYTES / 10;

    EntryLevel(NewFork target, int flags) {
        super(target, flags);
    }

    /** Adds a tuple of {@code size} bytes that begins with another's key, and returns where. Its TID is left zero. */
    int add(Page source, int start, int keyBytes, int size) {
        if (page.gapBytes() < Math.max(size + 4, SPARE_BYTES)) {
            split();
        }
        int at = page.upper() - size;
        int offset = page.maxOffset() + 1;
        page.setUpper(at);
        page.setMaxOffset(offset);
        page.setLinePointer(offset, LinePointer.of(at, LinePointer.NORMAL, size));
        MemorySegment.copy(source.bytes(), start, page.bytes(), at, keyBytes);
        page.putI64(at, IndexTuple.bareHeader(source.i64(start), size));
        return at;
    }

    @Override
    EntryLevel newParent() {
        return new EntryLevel(target, 0);
    }

    @Override
    void linkFrom(EntryLevel above, int ownBlock) {
        int last = page.upper();
        long header = page.i64(last);
        int keyBytes = GinPage.has(page, GinPage.LEAF) ? EntryLeaf.keyBytes(header) : IndexTuple.size(header);
        above.page.putBlockId(above.add(page, last, keyBytes, Bytes.align(keyBytes)), ownBlock);
    }
}
