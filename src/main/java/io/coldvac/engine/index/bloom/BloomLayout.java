package io.coldvac.engine.index.bloom;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidBatch;
import io.coldvac.engine.page.Fork;
import java.lang.foreign.MemorySegment;

/**
 * The pages of one bloom index. A tuple is a heap TID and a signature, and there are no line pointers.
 *
 * <pre>
 * special space: 0 number of tuples | 2 flags | 6 page id
 * metapage:      24 magic | 28 start and 30 end of the list | 36 signature length | 168 list of pages with room
 * </pre>
 */
record BloomLayout(int tupleBytes) {
    private static final int SPECIAL = Page.BYTES - 8;
    private static final int COUNT = SPECIAL;
    private static final int FLAGS = SPECIAL + 2;
    private static final int PAGE_ID = 0xFF83;
    private static final int META = 0x01;
    private static final int DELETED = 0x02;

    private static final int MAGIC_NUMBER = 0xDBAC0DED;
    private static final int MAGIC = 24;
    private static final int LIST_START = 28;
    private static final int LIST_END = 30;
    private static final int SIGNATURE_WORDS = 36;
    private static final int LIST = 168;
    private static final int MAX_SIGNATURE_WORDS = 256;

    static BloomLayout read(Fork fork) {
        return Pages.readMetapage(fork, page -> {
            Pages.checkSpecial(page, SPECIAL, PAGE_ID, "bloom");
            Pages.require(
                    (page.u16(FLAGS) & META) != 0 && page.i32(MAGIC) == MAGIC_NUMBER && page.upper() == SPECIAL,
                    "this is not the metapage of a bloom index");
            int words = page.i32(SIGNATURE_WORDS);
            Pages.require(words >= 1 && words <= MAX_SIGNATURE_WORDS, "the length of the signatures is impossible");
            return new BloomLayout(IndexTuple.TID_BYTES + 2 * words);
        });
    }

    int capacity() {
        return (SPECIAL - Page.HEADER_BYTES) / tupleBytes;
    }

    /** Whether a page other than the metapage is neither all zero nor deleted. Also checks the special space. */
    static boolean isInUse(Page page) {
        if (page.isNew()) {
            return false;
        }
        Pages.checkSpecial(page, SPECIAL, PAGE_ID, "bloom");
        Pages.require((page.u16(FLAGS) & META) == 0, "a second page is marked as the metapage");
        return (page.u16(FLAGS) & DELETED) == 0;
    }

    /** Fills the batch. */
    void collect(Page page, TidBatch batch) {
        int count = page.u16(COUNT);
        Pages.require(page.lower() == start(count), "pd_lower does not fit the number of tuples");
        batch.collectArray(page, start(0), count, tupleBytes);
    }

    /** Removes the {@code deadCount} tuples that the batch knows to be dead. A page without survivors is deleted. */
    void removeDead(Page page, TidBatch batch, int deadCount) {
        int count = batch.count();
        int kept = count - deadCount;
        // The survivors past the new end fill the holes before it.
        int firstFiller = kept - Long.SIZE;
        long fillers = 0;
        for (int first = 0; first < kept; first += Long.SIZE) {
            for (long holes = batch.deadBits(first, kept); holes != 0; holes &= holes - 1) {
                while (fillers == 0) {
                    firstFiller += Long.SIZE;
                    fillers = batch.liveBits(firstFiller, count);
                }
                int filler = firstFiller + Bits.trailingZeros(fillers);
                move(page, batch, start(filler), start(first + Bits.trailingZeros(holes)));
                fillers &= fillers - 1;
            }
        }
        page.putU16(COUNT, kept);
        page.setLower(start(kept));
        if (kept == 0) {
            page.putU16(FLAGS, page.u16(FLAGS) | DELETED);
        }
    }

    private void move(Page page, TidBatch batch, int from, int to) {
        if (tupleBytes % 8 == 0) {
            for (int at = 0; at < tupleBytes; at += 8) {
                page.putI64(to + at, page.i64(from + at));
            }
            batch.compactor().watch.noteMove(page, from, to, tupleBytes);
        } else {
            page.copyWithin(from, to, tupleBytes);
        }
    }

    static void initialize(Page page) {
        page.initialize(Page.BYTES - SPECIAL);
        page.putU16(Page.BYTES - 2, PAGE_ID);
    }

    /** Copies a tuple, with another TID, to a page that has room. Returns how many tuples that has then. */
    int append(Page source, int position, long tid, Page target) {
        int count = target.u16(COUNT);
        MemorySegment.copy(source.bytes(), start(position), target.bytes(), start(count), tupleBytes);
        target.putTid(start(count), tid);
        target.putU16(COUNT, count + 1);
        target.setLower(start(count + 1));
        return count + 1;
    }

    private int start(int position) {
        return Page.HEADER_BYTES + position * tupleBytes;
    }

    /** Inserts go to the pages in the metapage's list. It takes as many as fit. */
    static void setPagesWithRoom(Page metapage, int[] blocks) {
        int count = Math.min(blocks.length, (SPECIAL - LIST) / 4);
        for (int i = 0; i < count; i++) {
            metapage.putI32(LIST + 4 * i, blocks[i]);
        }
        metapage.putU16(LIST_START, 0);
        metapage.putU16(LIST_END, count);
        Pages.coverData(metapage, SPECIAL);
    }
}
