package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.TidBatch;
import java.util.stream.IntStream;

/**
 * The TIDs on a leaf of the entry tree. An entry's header holds either the root of its posting tree, or where its own
 * posting list starts (as the block) and how many TIDs that has (as the offset number).
 */
final class EntryLeaf {
    private static final int HAS_TREE = 0xFFFF;
    private static final int IS_COMPRESSED = 1 << 31;

    private final PostingLists lists;
    private final TidBatch batch;

    EntryLeaf(PostingLists lists) {
        this.lists = lists;
        this.batch = lists.batch();
    }

    /** Fills the batch. */
    void collect(Page page) {
        int upper = page.upper();
        lists.load(page, upper, GinPage.SPECIAL);
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            int linePointer = page.linePointer(offset);
            long header = IndexTuple.header(page, offset, linePointer, upper, GinPage.SPECIAL);
            if (inlineCount(header) > 0) {
                collectList(page, offset, LinePointer.offset(linePointer), header);
            }
        }
    }

    private void collectList(Page page, int offset, int start, long header) {
        int count = inlineCount(header);
        int keyBytes = keyBytes(header);
        int size = IndexTuple.size(header);
        int arrayBytes = isCompressed(header) ? 0 : count * IndexTuple.TID_BYTES;
        if (keyBytes < IndexTuple.HEADER_BYTES || keyBytes > size - arrayBytes) {
            throw IndexTuple.malformed(offset, "a posting list that does not fit it");
        }
        int first = batch.count();
        if (isCompressed(header)) {
            lists.decode(page, start + keyBytes, start + size);
        } else {
            batch.appendArray(page, start + keyBytes, count);
        }
        if (batch.count() - first != count) {
            throw IndexTuple.malformed(offset, "another number of TIDs than it claims");
        }
    }

    /** Removes the TIDs that the batch, filled by {@link #collect}, knows to be dead. */
    void removeDead(Page page) {
        for (int offset = 1, last = page.maxOffset(), first = 0; offset <= last; offset++) {
            int start = LinePointer.offset(page.linePointer(offset));
            long header = page.i64(start);
            int count = inlineCount(header);
            int kept = count - batch.countDead(first, count);
            if (kept < count) {
                int end = start + keyBytes(header);
                if (!isCompressed(header)) {
                    end += batch.putLive(page, end, first, count) * IndexTuple.TID_BYTES;
                } else {
                    end = lists.encodeLive(page, end, first, count);
                }
                IndexTuple.setOffset(page, start, kept);
                IndexTuple.shorten(page, offset, end - start);
            }
            first += count;
        }
        batch.compactor().compact(page);
    }

    /** The roots of the posting trees of a page's entries. */
    static int[] postingTrees(Page page) {
        return IntStream.rangeClosed(1, page.maxOffset())
                .mapToLong(offset -> IndexTuple.header(page, offset))
                .filter(EntryLeaf::hasTree)
                .mapToInt(IndexTuple::block)
                .toArray();
    }

    static boolean hasTree(long header) {
        return IndexTuple.offset(header) == HAS_TREE;
    }

    static int inlineCount(long header) {
        return hasTree(header) ? 0 : IndexTuple.offset(header);
    }

    /** The size of an entry without its list. */
    static int keyBytes(long header) {
        return hasTree(header) ? IndexTuple.size(header) : IndexTuple.block(header) & ~IS_COMPRESSED;
    }

    static void setTree(Page page, int start, int root) {
        page.putTid(start, Tid.of(root, HAS_TREE));
    }

    static void setList(Page page, int start, int keyBytes, int count) {
        page.putTid(start, Tid.of(keyBytes | IS_COMPRESSED, count));
    }

    private static boolean isCompressed(long header) {
        return (IndexTuple.block(header) & IS_COMPRESSED) != 0;
    }
}
