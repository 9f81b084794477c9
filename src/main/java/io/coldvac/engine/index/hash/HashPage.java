package io.coldvac.engine.index.hash;

import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidBatch;

/**
 * A page of a hash index. Its tuples have one size, a header and a hash code, and are ordered by that code.
 *
 * <pre>special space: 0 previous page | 4 next page | 8 bucket | 12 flags | 14 page id</pre>
 */
final class HashPage {
    static final int SPECIAL = Page.BYTES - 16;
    static final int TUPLE_BYTES = 16;
    static final int CAPACITY = (SPECIAL - Page.HEADER_BYTES) / (TUPLE_BYTES + 4);

    static final int UNUSED = 0;
    static final int OVERFLOW = 0x01;
    static final int BUCKET = 0x02;
    static final int BITMAP = 0x04;
    static final int META = 0x08;
    static final int BEING_SPLIT = 0x20;
    static final int NEEDS_SPLIT_CLEANUP = 0x40;
    static final int HAS_DEAD_TUPLES = 0x80;
    private static final int TYPE = OVERFLOW | BUCKET | BITMAP | META;

    private static final int PREVIOUS = SPECIAL;
    private static final int NEXT = SPECIAL + 4;
    private static final int BUCKET_NUMBER = SPECIAL + 8;
    private static final int FLAGS = SPECIAL + 12;
    private static final int PAGE_ID = 0xFF80;

    private HashPage() {}

    /** One of the five type constants. Also checks the special space. */
    static int typeOf(int block, Page page, int blocks) {
        if (page.isNew()) {
            return UNUSED;
        }
        Pages.checkSpecial(page, SPECIAL, PAGE_ID, "hash");
        int type = page.u16(FLAGS) & TYPE;
        Pages.require(
                Integer.bitCount(type) <= 1 && (type == META) == (block == Pages.METAPAGE),
                "the page type is impossible");
        if (holdsTuples(type)) {
            Pages.checkLink(next(page), Pages.INVALID_BLOCK, blocks, "the link to the next page");
        }
        return type;
    }

    static boolean holdsTuples(int type) {
        return type == BUCKET || type == OVERFLOW;
    }

    /** Fills the batch, having checked that the page has no more tuples than fit, each of the one size. */
    static void collect(Page page, TidBatch batch) {
        batch.collectTuples(page);
        if (batch.areAllOfSize(TUPLE_BYTES)) {
            return;
        }
        int sizes = 0;
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            sizes |= LinePointer.length(page.linePointer(offset)) ^ TUPLE_BYTES;
        }
        Pages.require(sizes == 0, "an item does not have the size of a hash entry");
    }

    /** Removes the entries that the batch knows to be dead. */
    static void removeDead(Page page, TidBatch batch) {
        batch.deleteDeadItems(page, 1);
        clear(page, HAS_DEAD_TUPLES);
    }

    static boolean has(Page page, int flag) {
        return (page.u16(FLAGS) & flag) != 0;
    }

    static void clear(Page page, int flag) {
        page.putU16(FLAGS, page.u16(FLAGS) & ~flag);
    }

    static int previous(Page page) {
        return page.i32(PREVIOUS);
    }

    static void setPrevious(Page page, int block) {
        page.putI32(PREVIOUS, block);
    }

    static int next(Page page) {
        return page.i32(NEXT);
    }

    static void setNext(Page page, int block) {
        page.putI32(NEXT, block);
    }

    static int bucket(Page page) {
        return page.i32(BUCKET_NUMBER);
    }

    static int hashKey(Page page, int offset) {
        return page.i32(LinePointer.offset(page.linePointer(offset)) + IndexTuple.HEADER_BYTES);
    }

    /**
     * Moves the last {@code count} tuples of one page into another that has room, merging from the back so that the
     * order holds. The source is to be compacted or freed afterwards.
     */
    static void moveLast(Page source, int count, Page target) {
        int old = target.maxOffset();
        int upper = target.upper();
        Pages.require(target.gapBytes() >= count * (TUPLE_BYTES + 4), "the page has less free space than it should");
        target.setMaxOffset(old + count);
        int last = source.maxOffset();
        for (int left = count; left > 0; left--, last--) {
            int from = LinePointer.offset(source.linePointer(last));
            int code = source.i32(from + IndexTuple.HEADER_BYTES);
            for (; old > 0 && Integer.compareUnsigned(hashKey(target, old), code) > 0; old--) {
                target.setLinePointer(old + left, target.linePointer(old));
            }
            upper -= TUPLE_BYTES;
            target.putI64(upper, source.i64(from));
            target.putI64(upper + 8, source.i64(from + 8));
            target.setLinePointer(old + left, LinePointer.of(upper, LinePointer.NORMAL, TUPLE_BYTES));
        }
        target.setUpper(upper);
        source.setMaxOffset(last);
    }

    static void markUnused(Page page) {
        page.initialize(Page.BYTES - SPECIAL);
        setPrevious(page, Pages.INVALID_BLOCK);
        setNext(page, Pages.INVALID_BLOCK);
        page.putI32(BUCKET_NUMBER, -1);
        page.putU16(Page.BYTES - 2, PAGE_ID);
    }
}
