package io.coldvac.engine.index.gist;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.Fork;

/**
 * A GiST page. There is no metapage: block 0 is the root.
 *
 * <pre>special space: 0 NSN | 8 right link | 12 flags | 14 page id</pre>
 */
final class GistPage {
    static final int ROOT_BLOCK = 0;

    static final int LEAF = 0x01;
    static final int DELETED = 0x02;
    /** The right sibling has no downlink yet. */
    static final int FOLLOW_RIGHT = 0x08;

    static final int TUPLES_DELETED = 0x04;

    private static final int SPECIAL = Page.BYTES - 16;
    private static final int NSN = SPECIAL;
    private static final int RIGHT = SPECIAL + 8;
    private static final int FLAGS = SPECIAL + 12;
    private static final int PAGE_ID = 0xFF81;
    private static final int DELETE_XID = Page.HEADER_BYTES;

    private GistPage() {}

    static void checkHasRoot(Fork fork) {
        if (fork.blocks() == 0) {
            throw fork.corrupt(ROOT_BLOCK, "the index has no root page");
        }
    }

    /** Whether the page is neither all zero nor deleted. Also checks the special space. */
    static boolean isInUse(int block, Page page, int blocks) {
        if (!page.isNew()) {
            Pages.checkSpecial(page, SPECIAL, PAGE_ID, "GiST");
        }
        boolean inUse = !page.isNew() && !has(page, DELETED);
        Pages.require(inUse || block != ROOT_BLOCK, "the root page is not in use");
        if (inUse && has(page, FOLLOW_RIGHT)) {
            Pages.checkLink(right(page), blocks, "the right link");
        }
        return inUse;
    }

    static boolean has(Page page, int flag) {
        return (page.u16(FLAGS) & flag) != 0;
    }

    static int right(Page page) {
        return page.i32(RIGHT);
    }

    /** A scan goes on to the right sibling if the NSN is later than the parent's LSN, which a rewrite replaces. */
    static void forgetSplit(Page page) {
        page.putI64(NSN, 0);
    }

    static void markTuplesDeleted(Page page) {
        page.putU16(FLAGS, page.u16(FLAGS) | TUPLES_DELETED);
    }

    static void removeAll(Page page) {
        markTuplesDeleted(page);
        page.setMaxOffset(0);
        page.setUpper(SPECIAL);
    }

    static void markDeleted(Page page, long fullXid) {
        removeAll(page);
        page.putU16(FLAGS, page.u16(FLAGS) | DELETED);
        page.setLower(DELETE_XID + Long.BYTES);
        page.putI64(DELETE_XID, fullXid);
        Pages.clearGap(page);
    }

    /** A page that is all zero, or that an old release deleted, has no XID and is older than any. */
    static long deleteXid(Page page) {
        return page.lower() >= DELETE_XID + Long.BYTES ? page.i64(DELETE_XID) : 0;
    }
}
