package io.coldvac.engine.index.spgist;

import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.Fork;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/**
 * An SP-GiST page. Blocks 1 and 2 are the roots, for values and for nulls.
 *
 * <pre>
 * special space: 0 flags | 2 redirects | 4 placeholders | 6 page id
 * leaf tuple:    0 state and size | 4 next in chain, and flags | 6 heap TID | 16 value
 * other states:  0 state and size | 4 zero | 6 where a redirect leads | 12 its XID
 * inner tuple:   0 state, node count and prefix size | 4 size | 8 prefix | nodes, which are index tuples
 * </pre>
 */
final class SpGistPage {
    static final int LIVE = 0;
    static final int REDIRECT = 1;
    static final int DEAD = 2;
    static final int PLACEHOLDER = 3;

    static final int SPECIAL = Page.BYTES - 8;
    /** The size of a tuple that is not live, and the least of a leaf tuple. */
    static final int STUB_BYTES = 16;

    static final int MAX_ITEMS = (SPECIAL - Page.HEADER_BYTES) / (STUB_BYTES + 4);
    static final int POINTER = 6;
    static final int INNER_HEADER_BYTES = 8;

    private static final int LAST_ROOT_BLOCK = 2;
    private static final int META = 0x01;
    private static final int LEAF = 0x04;
    private static final int NULLS = 0x08;
    private static final int FLAGS = SPECIAL;
    private static final int REDIRECTS = SPECIAL + 2;
    private static final int PLACEHOLDERS = SPECIAL + 4;
    private static final int PAGE_ID = 0xFF82;
    private static final int MAGIC_NUMBER = 0xBA0BABEE;

    private static final int NEXT = 4;
    private static final int NEXT_MASK = 0x3FFF;
    private static final int XID = 12;
    private static final int NODES_MASK = 0x1FFF;

    private SpGistPage() {}

    static void checkMetapage(Fork fork) {
        Pages.readMetapage(fork, page -> {
            Pages.checkSpecial(page, SPECIAL, PAGE_ID, "SP-GiST");
            Pages.require(
                    (page.u16(FLAGS) & META) != 0 && page.i32(Page.HEADER_BYTES) == MAGIC_NUMBER,
                    "this is not an SP-GiST metapage");
            Pages.require(fork.blocks() > LAST_ROOT_BLOCK, "the index lacks a root page");
            return page;
        });
    }

    /** Checks a page other than the metapage. One that is all zero has no items. */
    static void check(int block, Page page) {
        if (!page.isNew() || isRoot(block)) {
            Pages.checkSpecial(page, SPECIAL, PAGE_ID, "SP-GiST");
            Pages.require((page.u16(FLAGS) & META) == 0, "a second page is marked as the metapage");
            Pages.require(page.maxOffset() <= MAX_ITEMS, "the page claims more entries than fit on it");
        }
    }

    static boolean isRoot(int block) {
        return block <= LAST_ROOT_BLOCK;
    }

    static boolean isLeaf(Page page) {
        return (page.u16(FLAGS) & LEAF) != 0;
    }

    static boolean holdsNulls(Page page) {
        return (page.u16(FLAGS) & NULLS) != 0;
    }

    static int prefixBytes(Page page, int start) {
        return page.u16(start + 2);
    }

    static int redirects(Page page) {
        return page.u16(REDIRECTS);
    }

    static int placeholders(Page page) {
        return page.u16(PLACEHOLDERS);
    }

    static void setCounts(Page page, int redirects, int placeholders) {
        page.putU16(REDIRECTS, redirects);
        page.putU16(PLACEHOLDERS, placeholders);
    }

    static int state(Page page, int start) {
        return page.u8(start) & 3;
    }

    static int next(Page page, int start) {
        return page.u16(start + NEXT) & NEXT_MASK;
    }

    static void setNext(Page page, int start, int offset) {
        page.putU16(start + NEXT, (page.u16(start + NEXT) & ~NEXT_MASK) | offset);
    }

    static int redirectXid(Page page, int start) {
        return page.i32(start + XID);
    }

    /** Overwrites an item with a dead tuple or a placeholder. The page is to be compacted afterwards. */
    static void replaceWithStub(Page page, int offset, int state) {
        int start = LinePointer.offset(page.linePointer(offset));
        page.putI32(start, STUB_BYTES << 2 | state);
        page.putU16(start + NEXT, 0);
        page.putTid(start + POINTER, Tid.of(Pages.INVALID_BLOCK, 0));
        page.putI32(start + XID, Xids.INVALID);
        page.setLinePointer(offset, LinePointer.of(start, LinePointer.NORMAL, STUB_BYTES));
    }

    /** Gives the block and offset number that each node of a live inner tuple leads to, as a packed TID. */
    static void forEachDownlink(Page page, int offset, LongConsumer action) {
        forEachNode(page, offset, at -> action.accept(page.tid(at)));
    }

    /** Gives the start of each node of a live inner tuple that leads anywhere. */
    static void forEachNode(Page page, int offset, IntConsumer action) {
        int start = page.item(offset, STUB_BYTES);
        int end = start + LinePointer.length(page.linePointer(offset));
        int at = start + INNER_HEADER_BYTES + prefixBytes(page, start);
        for (int nodes = page.u16(start) >> 3 & NODES_MASK; nodes > 0; nodes--) {
            long node = at + IndexTuple.HEADER_BYTES <= end ? page.i64(at) : 0;
            if (IndexTuple.size(node) < IndexTuple.HEADER_BYTES || at + IndexTuple.size(node) > end) {
                throw IndexTuple.malformed(offset, "a node that does not fit it");
            }
            if (IndexTuple.offset(node) != 0) {
                action.accept(at);
            }
            at += IndexTuple.size(node);
        }
    }
}
