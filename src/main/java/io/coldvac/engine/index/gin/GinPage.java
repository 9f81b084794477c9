package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.index.support.Pages;
import java.util.Arrays;

/**
 * A GIN page. Entry and pending-list pages have line pointers; the pages of posting trees have none.
 *
 * <pre>
 * special space:     0 right link | 4 maxoff | 6 flags
 * posting-tree page: 24 right bound | 32 posting lists up to pd_lower, or maxoff pairs of child and key
 * </pre>
 */
final class GinPage {
    static final int ROOT_BLOCK = 1;
    static final int SPECIAL = Page.BYTES - 8;
    static final int DATA_START = Page.HEADER_BYTES + 8;
    static final int DOWNLINK_BYTES = 10;

    static final int DATA = 0x01;
    static final int LEAF = 0x02;
    static final int DELETED = 0x04;
    static final int META = 0x08;
    static final int LIST = 0x10;
    /** On a pending-list page: its last row does not go on to the next page. */
    static final int FULL_ROW = 0x20;

    static final int INCOMPLETE_SPLIT = 0x40;
    static final int COMPRESSED = 0x80;

    private static final int RIGHT = SPECIAL;
    private static final int MAX_OFFSET = SPECIAL + 4;
    private static final int FLAGS = SPECIAL + 6;

    /** What a page holds. */
    enum Type {
        META,
        NEW,
        DELETED,
        PENDING,
        ENTRY_INTERNAL,
        ENTRY_LEAF,
        DATA_INTERNAL,
        DATA_LEAF
    }

    private GinPage() {}

    /** Also checks the special space. */
    static Type typeOf(int block, Page page, int blocks) {
        if (block == Pages.METAPAGE) {
            return Type.META;
        }
        if (page.isNew()) {
            Pages.require(block != ROOT_BLOCK, "the root page is all zero");
            return Type.NEW;
        }
        Pages.checkSpecial(page, SPECIAL, "GIN");
        Pages.require(!has(page, META), "a second page is marked as the metapage");
        Pages.require(block != ROOT_BLOCK || !has(page, DELETED | LIST | DATA), "the root is not an entry page");
        if (has(page, DELETED)) {
            return Type.DELETED;
        }
        if (has(page, LIST)) {
            // Its link is checked when it is followed: a page that a crash kept out of the list may point past the end.
            Pages.require(!has(page, DATA | LEAF), "a page of the pending list is also marked as part of a tree");
            return Type.PENDING;
        }
        Pages.checkLink(right(page), Pages.INVALID_BLOCK, blocks, "the right link");
        if (has(page, DATA)) {
            Pages.require(page.upper() == SPECIAL, "a posting-tree page has items");
            return has(page, LEAF) ? Type.DATA_LEAF : Type.DATA_INTERNAL;
        }
        return has(page, LEAF) ? Type.ENTRY_LEAF : Type.ENTRY_INTERNAL;
    }

    /** Makes this an empty page without a right sibling. */
    static void initialize(Page page, int flags) {
        page.initialize(Page.BYTES - SPECIAL);
        page.putU16(FLAGS, flags);
        setRight(page, Pages.INVALID_BLOCK);
        if (has(page, DATA)) {
            page.setLower(DATA_START);
        }
    }

    /** Whether any of the flags is set. */
    static boolean has(Page page, int flags) {
        return (page.u16(FLAGS) & flags) != 0;
    }

    static void addFlags(Page page, int flags) {
        page.putU16(FLAGS, page.u16(FLAGS) | flags);
    }

    static int right(Page page) {
        return page.i32(RIGHT);
    }

    static void setRight(Page page, int block) {
        page.putI32(RIGHT, block);
    }

    /** Downlinks, uncompressed TIDs, or the rows that end on a page of the pending list. */
    static int count(Page page) {
        return page.u16(MAX_OFFSET);
    }

    static void setCount(Page page, int count) {
        page.putU16(MAX_OFFSET, count);
    }

    /** The children of an internal page of a posting tree. */
    static int[] children(Page page) {
        int count = count(page);
        Pages.require(
                count > 0 && DATA_START + count * DOWNLINK_BYTES <= SPECIAL, "the number of downlinks is impossible");
        int[] children = new int[count];
        Arrays.setAll(children, i -> page.blockId(DATA_START + i * DOWNLINK_BYTES));
        return children;
    }

    static void setRightBound(Page page, long tid) {
        page.putTid(Page.HEADER_BYTES, tid);
    }

    static void appendChild(Page page, int child, long rightBound) {
        int start = DATA_START + count(page) * DOWNLINK_BYTES;
        page.putBlockId(start, child);
        page.putTid(start + Integer.BYTES, rightBound);
        setCount(page, count(page) + 1);
        page.setLower(start + DOWNLINK_BYTES);
    }

    /** Its keys pass to the next child. {@code position} counts from 0. */
    static void removeChild(Page page, int position) {
        int left = count(page) - 1;
        int start = DATA_START + position * DOWNLINK_BYTES;
        page.copyWithin(start + DOWNLINK_BYTES, start, (left - position) * DOWNLINK_BYTES);
        setCount(page, left);
        page.setLower(DATA_START + left * DOWNLINK_BYTES);
    }

    /** The right link stays, for a scan on a standby. */
    static void markDeleted(Page page, int xid) {
        addFlags(page, DELETED);
        page.setPruneXid(xid);
        Pages.clearGap(page);
    }

    /** A scan of the pending list never lets go of one page before it has the next, so this needs no XID. */
    static void markDeletedFromList(Page page) {
        page.putU16(FLAGS, DELETED);
        page.setPruneXid(Xids.INVALID);
        page.setMaxOffset(0);
        page.setUpper(SPECIAL);
        Pages.clearGap(page);
    }
}
