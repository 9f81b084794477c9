package io.coldvac.engine.verify;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import java.util.BitSet;

/** Checks that a heap page's line pointers and tuple headers can be trusted. For one thread. */
final class HeapLayoutRules {
    private static final int MAX_ATTRIBUTES = 1600;

    /** One bit for each 8 bytes of the page. */
    private final BitSet taken = new BitSet(Page.BYTES / 8);

    void check(Page page) throws Violation {
        if (page.special() != Page.BYTES || page.maxOffset() > HeapTuple.MAX_PER_PAGE || page.lower() % 4 != 0) {
            throw broken(
                    0,
                    "the header is not that of a heap page (lower " + page.lower() + ", special " + page.special()
                            + ")");
        }
        taken.clear();
        for (int item = 1; item <= page.maxOffset(); item++) {
            int linePointer = page.linePointer(item);
            if (LinePointer.state(linePointer) == LinePointer.NORMAL) {
                checkTuple(page, item, LinePointer.length(linePointer));
            } else if (LinePointer.length(linePointer) != 0) {
                throw broken(item, "has no tuple, but a length");
            }
        }
    }

    private void checkTuple(Page page, int item, int length) throws Violation {
        int at = LinePointer.offset(page.linePointer(item));
        if (at < page.upper() || at % 8 != 0 || length < HeapTuple.HEADER_BYTES || at + length > Page.BYTES) {
            throw broken(item, "has an impossible position (" + at + ") or length (" + length + ")");
        }
        int before = taken.previousSetBit((at + length - 1) / 8);
        if (before >= at / 8) {
            throw broken(item, "overlaps another tuple");
        }
        taken.set(at / 8, Bytes.align(at + length) / 8);

        int infomask = HeapTuple.infomask(page, at);
        int attributes = HeapTuple.infomask2(page, at) & HeapTuple.ATTRIBUTE_COUNT;
        int nullBitmapBytes = (infomask & HeapTuple.HAS_NULL) == 0 ? 0 : Math.ceilDiv(attributes, 8);
        // Tables that once had OIDs keep the room for them, so a later start is no fault.
        int dataOffset = HeapTuple.dataOffset(page, at);
        if (attributes > MAX_ATTRIBUTES
                || dataOffset < HeapTuple.HEADER_BYTES + nullBitmapBytes
                || dataOffset % 8 != 0
                || dataOffset > length) {
            throw broken(
                    item,
                    "has an impossible header (" + attributes + " columns from byte " + dataOffset + " of " + length
                            + ")");
        }
    }

    private static Violation broken(int item, String what) {
        return new Violation(Finding.Type.PAGE_STRUCTURE, item, what);
    }
}
