package io.coldvac.engine.index.brin;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.Fork;

/**
 * The BRIN metapage.
 *
 * <pre>24 magic | 28 version | 32 heap pages per range | 36 last page of the range map</pre>
 */
record BrinMeta(int version, int pagesPerRange, int lastRevmapBlock) {
    static final int SPECIAL = Page.BYTES - 8;

    private static final int META = 0xF091;
    private static final int MAGIC_NUMBER = 0xA8109CFA;
    private static final int MAGIC = 24;
    private static final int VERSION = 28;
    private static final int PAGES_PER_RANGE = 32;
    private static final int LAST_REVMAP_BLOCK = 36;

    static BrinMeta read(Fork fork) {
        return Pages.readMetapage(fork, page -> {
            Pages.checkSpecial(page, SPECIAL, META, "BRIN");
            Pages.require(page.i32(MAGIC) == MAGIC_NUMBER, "this is not a BRIN metapage");
            int last = Pages.checkLink(page.i32(LAST_REVMAP_BLOCK), 0, fork.blocks(), "the end of the range map");
            return new BrinMeta(page.i32(VERSION), page.i32(PAGES_PER_RANGE), last);
        });
    }

    static void dropRangeMap(Page page) {
        page.putI32(LAST_REVMAP_BLOCK, 0);
    }
}
