package io.coldvac.engine.index.hnsw;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.Fork;

/**
 * The metapage of an HNSW index.
 *
 * <pre>32 dimensions | 36 m | 38 ef_construction | 40 block, 44 offset and 46 level of the entry point | 48 insert page</pre>
 *
 * @param entry the entry point's place in the index, or {@link HnswPage#NO_TID}
 */
record HnswMeta(int dimensions, int m, int efConstruction, long entry) {
    private static final int DIMENSIONS = 32;
    private static final int M = 36;
    private static final int EF_CONSTRUCTION = 38;
    private static final int ENTRY_BLOCK = 40;
    private static final int ENTRY_OFFSET = 44;
    private static final int ENTRY_LEVEL = 46;
    private static final int INSERT_PAGE = 48;
    private static final int MAX_M = 100;

    static HnswMeta read(Fork fork) {
        return Pages.readMetapage(fork, page -> {
            HnswPage.PAGES.checkMetapage(page);
            Pages.require(
                    page.i32(DIMENSIONS) > 0 && page.u16(M) >= 2 && page.u16(M) <= MAX_M,
                    "the dimensions or m are impossible");
            Pages.checkLink(page.i32(INSERT_PAGE), fork.blocks(), "the insert page");
            int block = Pages.checkLink(page.i32(ENTRY_BLOCK), Pages.INVALID_BLOCK, fork.blocks(), "the entry point");
            long entry = block == Pages.INVALID_BLOCK ? HnswPage.NO_TID : Tid.of(block, page.u16(ENTRY_OFFSET));
            return new HnswMeta(page.i32(DIMENSIONS), page.u16(M), page.u16(EF_CONSTRUCTION), entry);
        });
    }

    /** How many links an element can have on a layer. */
    int capacity(int layer) {
        return layer == 0 ? 2 * m : m;
    }

    static void setEntry(Page page, long entry, int level) {
        page.putI32(ENTRY_BLOCK, Tid.block(entry));
        page.putU16(ENTRY_OFFSET, Tid.offset(entry));
        page.putU16(ENTRY_LEVEL, level & 0xFFFF);
    }

    static void setInsertPage(Page page, int block) {
        page.putI32(INSERT_PAGE, block);
    }
}
