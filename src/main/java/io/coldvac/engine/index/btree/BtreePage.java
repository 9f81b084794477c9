package io.coldvac.engine.index.btree;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Downlinks;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;

/**
 * A B-tree page. Item 1 is the high key unless the page is the rightmost of its level.
 *
 * <pre>special space: 0 left sibling | 4 right sibling | 8 level | 12 flags | 14 vacuum cycle id</pre>
 */
final class BtreePage {
    static final int NONE = 0;
    static final int HIGH_KEY = 1;
    static final int SPECIAL = Page.BYTES - 16;
    static final int MAX_TIDS = (SPECIAL - Page.HEADER_BYTES) / IndexTuple.TID_BYTES;
    /** Every internal page was made with two children or more, and block numbers have 32 bits. */
    static final int MAX_LEVEL = 64;

    static final int LEAF = 0x01;
    static final int ROOT = 0x02;
    static final int DELETED = 0x04;
    static final int META = 0x08;
    static final int HALF_DEAD = 0x10;
    static final int INCOMPLETE_SPLIT = 0x80;
    private static final int HAS_GARBAGE = 0x40;
    private static final int HAS_FULL_XID = 0x100;

    private static final int LEFT = SPECIAL;
    private static final int RIGHT = SPECIAL + 4;
    private static final int LEVEL = SPECIAL + 8;
    private static final int FLAGS = SPECIAL + 12;
    private static final int CYCLE_ID = SPECIAL + 14;
    private static final int SAFE_XID = Page.HEADER_BYTES;

    private BtreePage() {}

    /** Checks an initialised page other than the metapage. */
    static void check(Page page, int blocks) {
        Pages.checkSpecial(page, SPECIAL, "B-tree");
        Pages.require(!has(page, META), "a second page is marked as the metapage");
        if (has(page, DELETED)) {
            return;
        }
        int level = level(page);
        Pages.require(
                level >= 0 && level < MAX_LEVEL && (level == 0) == has(page, LEAF),
                "the level does not fit the leaf flag");
        Pages.checkLink(left(page), NONE, blocks, "the left link");
        if (Pages.checkLink(right(page), NONE, blocks, "the right link") != NONE) {
            page.item(HIGH_KEY, IndexTuple.HEADER_BYTES);
        }
        Pages.require(
                !isHalfDeadLeaf(page) || (right(page) != NONE && page.maxOffset() == HIGH_KEY),
                "a half-dead leaf is the rightmost or has entries");
    }

    /** Makes this an empty page without siblings. */
    static void initialize(Page page, int flags, int level) {
        page.initialize(Page.BYTES - SPECIAL);
        page.putU16(FLAGS, flags);
        page.putI32(LEVEL, level);
    }

    static boolean isHalfDeadLeaf(Page page) {
        return has(page, HALF_DEAD) && has(page, LEAF);
    }

    /** Whether any of the flags is set. */
    static boolean has(Page page, int flags) {
        return (page.u16(FLAGS) & flags) != 0;
    }

    static int left(Page page) {
        return page.i32(LEFT);
    }

    static void setLeft(Page page, int block) {
        page.putI32(LEFT, block);
    }

    static int right(Page page) {
        return page.i32(RIGHT);
    }

    static void setRight(Page page, int block) {
        page.putI32(RIGHT, block);
    }

    static int level(Page page) {
        return page.i32(LEVEL);
    }

    static int firstDataOffset(Page page) {
        return right(page) == NONE ? HIGH_KEY : HIGH_KEY + 1;
    }

    static int[] children(Page page) {
        return Downlinks.children(page, firstDataOffset(page));
    }

    /** Whether the page itself allows its deletion, once nothing is left on it or under it. */
    static boolean mayBeDeleted(Page page) {
        return right(page) != NONE && !has(page, ROOT | INCOMPLETE_SPLIT | HALF_DEAD | DELETED);
    }

    /** The highest page of the branch above a half-dead leaf that is still to be unlinked. */
    static int topParent(int leaf, Page page) {
        int top = IndexTuple.block(IndexTuple.header(page, HIGH_KEY));
        return top == Pages.INVALID_BLOCK ? leaf : top;
    }

    static void markVacuumed(Page page) {
        page.putU16(FLAGS, page.u16(FLAGS) & ~HAS_GARBAGE);
        page.putU16(CYCLE_ID, 0);
    }

    /** The links stay, so that a scan on a standby that was on its way here can move on. */
    static void markDeleted(Page page, long safeXid) {
        markVacuumed(page);
        page.putU16(FLAGS, (page.u16(FLAGS) & ~HALF_DEAD) | DELETED | HAS_FULL_XID);
        page.setLower(SAFE_XID + Long.BYTES);
        page.setUpper(SPECIAL);
        page.putI64(SAFE_XID, safeXid);
        Pages.clearGap(page);
    }

    /** A page deleted before PostgreSQL 14 has no full XID, and is older than any. */
    static long safeXid(Page page) {
        return has(page, HAS_FULL_XID) ? page.i64(SAFE_XID) : 0;
    }
}
