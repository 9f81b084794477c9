package io.coldvac.engine.index.btree;

import io.coldvac.engine.edit.PageCompactor;
import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.TidBatch;

/**
 * The entries of a leaf. A plain tuple has its TID in the header. A posting tuple's header holds instead where its
 * array of TIDs starts (as the block) and how many there are (as the offset number).
 */
final class BtreeLeaf {
    private static final int IS_POSTING = 0x2000;
    private static final int COUNT_MASK = 0x0FFF;

    private BtreeLeaf() {}

    /** Fills the batch with the TIDs of all entries, in order. */
    static void collect(Page page, TidBatch batch) {
        int first = BtreePage.firstDataOffset(page);
        if (!batch.tryCollectUnflagged(page, first)) {
            collectMixed(page, first, batch);
        }
    }

    private static void collectMixed(Page page, int from, TidBatch batch) {
        int upper = page.upper();
        int special = page.special();
        batch.setCount(0);
        for (int offset = from, last = page.maxOffset(); offset <= last; offset++) {
            int linePointer = page.linePointer(offset);
            long header = IndexTuple.header(page, offset, linePointer, upper, special);
            if (isPlain(header)) {
                batch.append(IndexTuple.tid(header));
            } else {
                checkPosting(offset, header);
                int start = LinePointer.offset(linePointer) + IndexTuple.block(header);
                batch.appendArray(page, start, tidCount(header));
            }
        }
    }

    private static void checkPosting(int offset, long header) {
        int keyBytes = IndexTuple.block(header);
        int count = tidCount(header);
        if ((IndexTuple.offset(header) & IS_POSTING) == 0) {
            throw IndexTuple.malformed(offset, "the form of a pivot among the entries of a leaf");
        }
        if (count < 2
                || keyBytes < IndexTuple.HEADER_BYTES
                || keyBytes != Bytes.align(keyBytes)
                || keyBytes > IndexTuple.size(header) - count * IndexTuple.TID_BYTES) {
            throw IndexTuple.malformed(offset, "a posting list that does not fit it");
        }
    }

    /** Removes the TIDs that the batch, filled by {@link #collect}, knows to be dead. */
    static void removeDead(Page page, TidBatch batch) {
        int first = BtreePage.firstDataOffset(page);
        int last = page.maxOffset();
        BtreePage.markVacuumed(page);
        if (batch.count() == last - first + 1) {
            batch.deleteDeadItems(page, first);
            return;
        }
        int next = first;
        for (int offset = first, position = 0; offset <= last; offset++) {
            long header = page.i64(LinePointer.offset(page.linePointer(offset)));
            int count = tidCount(header);
            int dead = batch.countDead(position, count);
            if (dead < count) {
                if (dead > 0) {
                    shrinkPosting(page, offset, header, batch, position);
                }
                page.setLinePointer(next++, page.linePointer(offset));
            }
            position += count;
        }
        page.setMaxOffset(next - 1);
        batch.compactor().compact(page);
    }

    private static void shrinkPosting(Page page, int offset, long header, TidBatch batch, int position) {
        int start = LinePointer.offset(page.linePointer(offset));
        int keyBytes = IndexTuple.block(header);
        int kept = batch.putLive(page, start + keyBytes, position, tidCount(header));
        if (kept == 1) {
            page.putTid(start, page.tid(start + keyBytes));
            IndexTuple.clearMethodFlag(page, start);
            IndexTuple.shorten(page, offset, keyBytes);
        } else {
            IndexTuple.setOffset(page, start, IS_POSTING | kept);
            IndexTuple.shorten(page, offset, keyBytes + kept * IndexTuple.TID_BYTES);
        }
    }

    /** Leaves the high key alone on the page. */
    static void removeAll(Page page, PageCompactor compactor) {
        BtreePage.markVacuumed(page);
        page.setMaxOffset(BtreePage.firstDataOffset(page) - 1);
        compactor.compact(page);
    }

    private static boolean isPlain(long header) {
        return (IndexTuple.info(header) & IndexTuple.METHOD_FLAG) == 0;
    }

    /** The size of an entry without its posting list. */
    static int keyBytes(long header) {
        return isPlain(header) ? IndexTuple.size(header) : IndexTuple.block(header);
    }

    /** The lowest TID of the entry that these words hold. */
    static long firstTid(long[] entry) {
        return IndexTuple.tid(entry[isPlain(entry[0]) ? 0 : keyBytes(entry[0]) >> 3]);
    }

    /** The header for the key of a plain tuple and {@code count} TIDs behind it. */
    static long postingHeader(long plain, int count, int size) {
        return IndexTuple.flaggedHeader(plain, Tid.of(IndexTuple.size(plain), IS_POSTING | count), size);
    }

    static int tidCount(long header) {
        return isPlain(header) ? 1 : IndexTuple.offset(header) & COUNT_MASK;
    }
}
