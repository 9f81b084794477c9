package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.Fork;

/**
 * The GIN metapage.
 *
 * @param head the first page of the pending list, or {@link Pages#INVALID_BLOCK}
 */
public record GinMeta(int version, int head, int tail, int pendingPages, long pendingRows) {
    private static final int NEWEST_VERSION = 2;

    private static final int HEAD = 24;
    private static final int TAIL = 28;
    private static final int TAIL_FREE_BYTES = 32;
    private static final int PENDING_PAGES = 36;
    private static final int PENDING_ROWS = 40;
    private static final int TOTAL_PAGES = 48;
    private static final int ENTRY_PAGES = 52;
    private static final int DATA_PAGES = 56;
    private static final int ENTRIES = 64;
    private static final int VERSION = 72;
    private static final int END = 80;

    static GinMeta read(Fork fork) {
        return Pages.readMetapage(fork, page -> {
            Pages.checkSpecial(page, GinPage.SPECIAL, "GIN");
            Pages.require(GinPage.has(page, GinPage.META) && page.upper() >= END, "this is not a GIN metapage");
            Pages.require(fork.blocks() > GinPage.ROOT_BLOCK, "the index has no root page");
            int version = page.i32(VERSION);
            if (version < 0 || version > NEWEST_VERSION) {
                throw new CorruptPageException("the GIN index has version " + version + ", not 0, 1 or 2");
            }
            return new GinMeta(
                    version,
                    Pages.checkLink(page.i32(HEAD), Pages.INVALID_BLOCK, fork.blocks(), "the pending list's head"),
                    Pages.checkLink(page.i32(TAIL), Pages.INVALID_BLOCK, fork.blocks(), "the pending list's tail"),
                    page.i32(PENDING_PAGES),
                    page.i64(PENDING_ROWS));
        });
    }

    public static boolean hasPendingList(Fork fork) {
        return read(fork).head() != Pages.INVALID_BLOCK;
    }

    /** The share of the index's pages that are in its pending list. */
    public static double pendingShare(Fork fork) {
        return (double) read(fork).pendingPages() / fork.blocks();
    }

    static void setHead(Page page, int block) {
        page.putI32(HEAD, block);
    }

    static void setTail(Page page, int block, int freeBytes) {
        page.putI32(TAIL, block);
        page.putI32(TAIL_FREE_BYTES, freeBytes);
    }

    /** Follows {@link #setHead}: an empty list counts nothing, whatever the counts were. */
    static void subtractPending(Page page, int pages, int rows) {
        boolean empty = page.i32(HEAD) == Pages.INVALID_BLOCK;
        page.putI32(PENDING_PAGES, empty ? 0 : Math.max(0, page.i32(PENDING_PAGES) - pages));
        page.putI64(PENDING_ROWS, empty ? 0 : Math.max(0, page.i64(PENDING_ROWS) - rows));
        Pages.coverData(page, END);
    }

    /** The planner's statistics. */
    static void setCounts(Page page, int totalPages, int entryPages, int dataPages, long entries) {
        page.putI32(TOTAL_PAGES, totalPages);
        page.putI32(ENTRY_PAGES, entryPages);
        page.putI32(DATA_PAGES, dataPages);
        page.putI64(ENTRIES, entries);
        Pages.coverData(page, END);
    }
}
