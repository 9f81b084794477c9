package io.coldvac.engine.index.hnsw;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.PgvectorPages;
import io.coldvac.engine.index.support.TidBatch;

/**
 * The two kinds of tuple in an HNSW index. {@code at} is where one starts in its page.
 *
 * <pre>
 * element:   0 type | 1 level | 2 deleted | 3 version | 4 ten heap TIDs | 64 place of its neighbour tuple | 72 value
 * neighbour: 0 type | 1 version | 2 count | 4 places of elements: m for each layer from the top down, 2m for layer 0
 * </pre>
 */
public final class HnswPage {
    public static final PgvectorPages PAGES = new PgvectorPages("hnsw", 0xA953A953, 0xFF90);

    static final long NO_TID = Tid.of(Pages.INVALID_BLOCK, 0);
    static final int VALUE = 72;

    private static final int TIDS_PER_ELEMENT = 10;

    static final int MAX_TIDS = Page.BYTES / VALUE * TIDS_PER_ELEMENT;

    private static final int ELEMENT_TYPE = 1;
    private static final int NEIGHBOUR_TYPE = 2;
    private static final int LEVEL = 1;
    private static final int DELETED = 2;
    private static final int VERSION = 3;
    private static final int HEAP_TIDS = 4;
    private static final int NEIGHBOUR_TID = 64;
    private static final int NEIGHBOUR_VERSION = 1;
    private static final int COUNT = 2;
    private static final int LINKS = 4;
    private static final int LAST_VERSION = 15;

    private HnswPage() {}

    /** Where the item starts if it is an element, or 0 if it is a neighbour tuple. Checks either. */
    static int element(Page page, int offset) {
        int at = page.item(offset, LINKS);
        if (page.u8(at) == NEIGHBOUR_TYPE) {
            page.item(offset, LINKS + linkCount(page, at) * IndexTuple.TID_BYTES);
            return 0;
        }
        if (page.u8(at) != ELEMENT_TYPE) {
            throw IndexTuple.malformed(offset, "an unknown type");
        }
        page.item(offset, VALUE + Integer.BYTES);
        if (!isDeleted(page, at)) {
            // pgvector expands a value before it stores it, whatever form the table has it in.
            if ((page.u8(at + VALUE) & 3) != 0) {
                throw IndexTuple.malformed(offset, "a short or compressed value");
            }
            page.item(offset, VALUE + valueBytes(page, at));
        } else if (heapTids(page, at) > 0) {
            throw IndexTuple.malformed(offset, "a heap TID although it is deleted");
        }
        return at;
    }

    /** Where the neighbour tuple of an element of this level starts. */
    static int neighbours(Page page, int offset, int level, int m) {
        Pages.require(
                !page.isNew() && offset >= 1 && offset <= page.maxOffset() && element(page, offset) == 0,
                "an element's neighbour tuple is missing");
        int at = page.item(offset, LINKS);
        if (linkCount(page, at) != (level + 2) * m) {
            throw IndexTuple.malformed(offset, "another number of links than its element's level asks for");
        }
        return at;
    }

    static int level(Page page, int at) {
        return page.u8(at + LEVEL);
    }

    static boolean isDeleted(Page page, int at) {
        return page.u8(at + DELETED) != 0;
    }

    static long neighbourTid(Page page, int at) {
        return page.tid(at + NEIGHBOUR_TID);
    }

    /** With its header. */
    static int valueBytes(Page page, int at) {
        return page.i32(at + VALUE) >>> 2;
    }

    static int heapTids(Page page, int at) {
        int count = 0;
        while (count < TIDS_PER_ELEMENT && Tid.offset(page.tid(at + HEAP_TIDS + count * IndexTuple.TID_BYTES)) != 0) {
            count++;
        }
        return count;
    }

    /** Fills the batch with the heap TIDs of all elements. */
    static void collect(Page page, TidBatch batch) {
        batch.setCount(0);
        for (int offset = 1; offset <= page.maxOffset(); offset++) {
            int at = element(page, offset);
            if (at != 0) {
                batch.appendArray(page, at + HEAP_TIDS, heapTids(page, at));
            }
        }
    }

    /** Gives each element those of its TIDs that the batch knows to be live. */
    static void putLive(Page page, TidBatch batch) {
        for (int offset = 1, first = 0; offset <= page.maxOffset(); offset++) {
            int at = element(page, offset);
            if (at != 0) {
                int count = heapTids(page, at);
                clearTids(page, at + HEAP_TIDS, batch.putLive(page, at + HEAP_TIDS, first, count), count);
                first += count;
            }
        }
    }

    private static void clearTids(Page page, int start, int first, int end) {
        for (int i = first; i < end; i++) {
            page.putTid(start + i * IndexTuple.TID_BYTES, NO_TID);
        }
    }

    static int linkCount(Page page, int at) {
        return page.u16(at + COUNT);
    }

    /** An unused link has the offset 0. */
    static long link(Page page, int at, int position) {
        return page.tid(at + LINKS + position * IndexTuple.TID_BYTES);
    }

    static void setLink(Page page, int at, int position, long target) {
        page.putTid(at + LINKS + position * IndexTuple.TID_BYTES, target);
    }

    /** Frees an element, and returns its new version, by which a scan that has paused sees that it is another. */
    static int deleteElement(Page page, int at) {
        int version = page.u8(at + VERSION) >= LAST_VERSION ? 1 : page.u8(at + VERSION) + 1;
        page.bytes().asSlice(at + VALUE, valueBytes(page, at)).fill((byte) 0);
        page.putU8(at + DELETED, 1);
        page.putU8(at + VERSION, version);
        return version;
    }

    static void deleteNeighbours(Page page, int at, int version) {
        clearTids(page, at + LINKS, 0, linkCount(page, at));
        page.putU8(at + NEIGHBOUR_VERSION, version);
    }
}
