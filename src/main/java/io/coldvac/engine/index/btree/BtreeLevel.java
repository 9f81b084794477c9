package io.coldvac.engine.index.btree;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.TidBatch;
import io.coldvac.engine.page.NewFork;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The page that is being filled on one level of a new B-tree. Pages end where CREATE INDEX would end them: the last
 * tuple of a full page moves on to the next one, and leaves its room to the high key. A leaf departs from that
 * only for a shorter high key.
 */
final class BtreeLevel {
    /** The limit of versions 2 and 3, and of pivots. Version 4 keeps its entries a word below it. */
    static final int MAX_ITEM_BYTES = 2712;

    private static final int INTERNAL_FILLFACTOR = 70;
    private static final int END_WORD = BtreePage.SPECIAL >> 3;

    /** New leaves as long as the old ones would miss their ends for good. After this much, one ends early to meet them. */
    private static final int MOST_UNPARTED_BYTES = 2 * Page.BYTES;

    /** An empty index has no root. */
    record Root(int block, int level) {}

    /** The items, where they will lie in the page. */
    final long[] words = new long[Page.WORDS];

    private final NewFork target;
    private final Pivots pivots;
    private final int level;
    private final int spareBytes;
    private final int heapTidBytes;
    private final Page page = Page.allocate();

    /** The first is kept for the high key. */
    private final int[] linePointers = new int[TidBatch.MAX_TUPLES + 1];

    private @Nullable BtreeLevel parent;
    private long[] lowKey = {Pivots.MINUS_INFINITY};
    private int count = 1;
    private int upperWord = END_WORD;
    private int lastListWords;

    /** The {@linkplain Pivots parting} of the last item from the one before it. */
    private int lastParting = Pivots.NO_PARTING;

    /** The high keys since the last that lay at a parting. */
    private long unpartedBytes;

    private int block = BtreePage.NONE;
    private int left = BtreePage.NONE;

    private BtreeLevel(NewFork target, Pivots pivots, int level, int fillfactor) {
        this.target = target;
        this.pivots = pivots;
        this.level = level;
        this.spareBytes = Page.BYTES * (100 - fillfactor) / 100;
        this.heapTidBytes = level == 0 ? Long.BYTES : 0;
    }

    static BtreeLevel leaves(NewFork target, int fillfactor, Pivots pivots) {
        return new BtreeLevel(target, pivots, 0, fillfactor);
    }

    /** Adds an item, and returns where in {@link #words} the caller has to put it. A high key has no posting list. */
    int allocate(int itemWords, int listWords) {
        if (isFullFor(itemWords)) {
            split();
        }
        lastListWords = listWords;
        lastParting = Pivots.NO_PARTING;
        upperWord -= itemWords;
        linePointers[count++] = LinePointer.of(upperWord << 3, LinePointer.NORMAL, itemWords << 3);
        return upperWord;
    }

    /** The same for a leaf's entry with this key, whose parting from the one before is known. */
    int allocateParted(long[] key, int parting, int itemWords, int listWords) {
        boolean full = isFullFor(itemWords);
        if (full || (count > 1 && unpartedBytes > MOST_UNPARTED_BYTES)) {
            long[] highKey = pivots.between(words, upperWord, key, parting);
            if (highKey.length << 3 <= freeBytes() && (!full || highKey.length < pivotBefore(lastItem()).length)) {
                endPage(highKey, parting);
            }
        }
        int at = allocate(itemWords, listWords);
        lastParting = parting;
        return at;
    }

    private boolean isFullFor(int itemWords) {
        int free = freeBytes();
        return count > 2 && (free < (itemWords << 3) + heapTidBytes || free + (lastListWords << 3) < spareBytes);
    }

    private int freeBytes() {
        return (upperWord << 3) - Page.HEADER_BYTES - 4 * (count + 1);
    }

    private long[] lastItem() {
        return Arrays.copyOfRange(words, upperWord, upperWord + (LinePointer.length(linePointers[count - 1]) >> 3));
    }

    private long[] pivotBefore(long[] last) {
        return level == 0 ? pivots.between(words, upperWord + last.length, last, lastParting) : last;
    }

    private void split() {
        long[] moved = lastItem();
        long[] highKey = pivotBefore(moved);
        count--;
        upperWord += moved.length;
        endPage(highKey, lastParting);
        if (level == 0) {
            System.arraycopy(moved, 0, words, allocate(moved.length, 0), moved.length);
        } else {
            addDownlink(moved, IndexTuple.block(moved[0]));
        }
    }

    private void endPage(long[] highKey, int parting) {
        unpartedBytes = parting == Pivots.NO_PARTING ? unpartedBytes + (highKey.length << 3) : 0;
        upperWord -= highKey.length;
        System.arraycopy(highKey, 0, words, upperWord, highKey.length);
        linePointers[0] = LinePointer.of(upperWord << 3, LinePointer.NORMAL, highKey.length << 3);

        if (parent == null) {
            // Full pages make up for pivots that are longer than the server's.
            parent = new BtreeLevel(target, pivots, level + 1, pivots.areLong() ? 100 : INTERNAL_FILLFACTOR);
            block = target.reserve();
        }
        int right = target.reserve();
        write(right);
        parent.addDownlink(lowKey, block);

        lowKey = highKey;
        left = block;
        block = right;
        count = 1;
        upperWord = END_WORD;
    }

    /** The first downlink of a page has no key. */
    private void addDownlink(long[] pivot, int child) {
        long[] tuple = count == 1 ? new long[] {Pivots.MINUS_INFINITY} : pivot;
        int at = allocate(tuple.length, 0);
        System.arraycopy(tuple, 0, words, at, tuple.length);
        words[at] = IndexTuple.withBlock(tuple[0], child);
    }

    /** Writes the rightmost page of this level and of those above it. */
    Root finish() {
        if (parent != null) {
            write(BtreePage.NONE);
            parent.addDownlink(lowKey, block);
            return parent.finish();
        }
        if (count > 1) {
            block = target.reserve();
            write(BtreePage.NONE);
        }
        return new Root(block, level);
    }

    private void write(int right) {
        if (!target.keepsPages()) {
            return;
        }
        int first = right == BtreePage.NONE ? 1 : 0;
        BtreePage.initialize(page, (level == 0 ? BtreePage.LEAF : 0) | (parent == null ? BtreePage.ROOT : 0), level);
        BtreePage.setLeft(page, left);
        BtreePage.setRight(page, right);
        MemorySegment.copy(linePointers, first, page.bytes(), Bytes.I32, Page.HEADER_BYTES, count - first);
        MemorySegment.copy(words, upperWord, page.bytes(), Bytes.I64, 8L * upperWord, END_WORD - upperWord);
        page.setMaxOffset(count - first);
        page.setUpper(upperWord << 3);
        target.put(block, page);
    }
}
