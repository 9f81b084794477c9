package io.coldvac.engine.index.btree;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.work.Spares;

/**
 * The B-tree metapage.
 *
 * @param fastRoot the lowest page that is alone on its level, where searches start
 * @param waitingPages deleted pages that the last vacuum could not yet put in the free space map
 * @param allEqualImage whether keys are equal only if their bytes are, which posting lists depend on
 */
record BtreeMeta(
        int version, int root, int level, int fastRoot, int fastLevel, long waitingPages, boolean allEqualImage) {
    /** Version 2 lacks the fields from {@link #waitingPages} on; the server upgrades it in place. */
    static final int FIRST_VERSION_WITH_CLEANUP_FIELDS = 3;

    private static final int MAGIC_NUMBER = 0x053162;
    private static final int OLDEST_VERSION = 2;
    private static final int NEWEST_VERSION = 4;

    private static final int MAGIC = 24;
    private static final int VERSION = 28;
    private static final int ROOT = 32;
    private static final int LEVEL = 36;
    private static final int FAST_ROOT = 40;
    private static final int FAST_LEVEL = 44;
    private static final int WAITING_PAGES = 48;
    private static final int HEAP_TUPLES = 56;
    static final int ALL_EQUAL_IMAGE = 64;
    private static final int END = 72;

    /** Every TOAST table has a B-tree, and for most of them this page is all that is read. */
    private static final Spares<Page> PAGES = new Spares<>(Page::allocate);

    static BtreeMeta read(Fork fork) {
        Page spare = PAGES.take();
        BtreeMeta meta = Pages.readMetapage(fork, spare, page -> parse(fork, page));
        PAGES.giveBack(spare);
        return meta;
    }

    private static BtreeMeta parse(Fork fork, Page page) {
        Pages.checkSpecial(page, BtreePage.SPECIAL, "B-tree");
        Pages.require(
                BtreePage.has(page, BtreePage.META) && page.i32(MAGIC) == MAGIC_NUMBER && page.upper() >= END,
                "this is not a B-tree metapage");
        int version = page.i32(VERSION);
        if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
            throw new CorruptPageException("the B-tree has version " + version + ", not 2, 3 or 4");
        }
        return new BtreeMeta(
                version,
                Pages.checkLink(page.i32(ROOT), BtreePage.NONE, fork.blocks(), "the link to the root"),
                page.i32(LEVEL),
                Pages.checkLink(page.i32(FAST_ROOT), BtreePage.NONE, fork.blocks(), "the link to the fast root"),
                page.i32(FAST_LEVEL),
                version < FIRST_VERSION_WITH_CLEANUP_FIELDS ? 0 : Integer.toUnsignedLong(page.i32(WAITING_PAGES)),
                version == NEWEST_VERSION && page.u8(ALL_EQUAL_IMAGE) != 0);
    }

    /** Whether equal keys are in the order of their TIDs, and pivots may lack columns. */
    boolean ordersByTid() {
        return version == NEWEST_VERSION;
    }

    /** The metapage of a new tree of the same entries. */
    Page newPage(int newRoot, int newLevel) {
        Page page = Page.allocate();
        BtreePage.initialize(page, BtreePage.META, 0);
        page.putI32(MAGIC, MAGIC_NUMBER);
        page.putI32(ROOT, newRoot);
        page.putI32(LEVEL, newLevel);
        setFastRoot(page, newRoot, newLevel);
        page.putI32(VERSION, Math.max(version, FIRST_VERSION_WITH_CLEANUP_FIELDS));
        page.putU8(ALL_EQUAL_IMAGE, allEqualImage ? 1 : 0);
        return page;
    }

    static int fastLevel(Page page) {
        return page.i32(FAST_LEVEL);
    }

    static void setFastRoot(Page page, int block, int level) {
        upgrade(page);
        page.putI32(FAST_ROOT, block);
        page.putI32(FAST_LEVEL, level);
    }

    static void setWaitingPages(Page page, int pages) {
        if (page.i32(VERSION) < FIRST_VERSION_WITH_CLEANUP_FIELDS || page.i32(WAITING_PAGES) != pages) {
            upgrade(page);
            page.putI32(WAITING_PAGES, pages);
        }
    }

    private static void upgrade(Page page) {
        if (page.i32(VERSION) < FIRST_VERSION_WITH_CLEANUP_FIELDS) {
            page.putI32(VERSION, FIRST_VERSION_WITH_CLEANUP_FIELDS);
            page.putI32(WAITING_PAGES, 0);
            page.putI64(HEAP_TUPLES, Double.doubleToLongBits(-1));
            page.putU8(ALL_EQUAL_IMAGE, 0);
        }
        Pages.coverData(page, END);
    }
}
