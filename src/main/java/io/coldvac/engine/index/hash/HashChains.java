package io.coldvac.engine.index.hash;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Pages;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** What the scan saw of each page of a hash index, in seven bytes. */
final class HashChains {
    /** What a page is. */
    enum Kind {
        DAMAGED,
        /** The metapage or a bitmap. */
        OTHER,
        UNUSED,
        BUCKET,
        /** A bucket that may still hold copies of the entries that went to another in a finished split. */
        BUCKET_AFTER_SPLIT,
        /** A bucket whose entries are on their way to another. */
        BUCKET_IN_SPLIT,
        OVERFLOW
    }

    private final PageKinds<Kind> kinds;
    private final int[] nexts;
    private final short[] counts;
    private final BitSet reached = new BitSet();

    HashChains(int blocks) {
        kinds = new PageKinds<>(Kind.class, blocks);
        nexts = new int[blocks];
        counts = new short[blocks];
    }

    /** Safe from any thread. {@code count} is the number of entries that the page keeps. */
    void note(int block, Page page, int type, int count) {
        nexts[block] = HashPage.next(page);
        setCount(block, count);
        kinds.set(block, kindOf(page, type));
    }

    private static Kind kindOf(Page page, int type) {
        if (type != HashPage.BUCKET) {
            return type == HashPage.OVERFLOW ? Kind.OVERFLOW : type == HashPage.UNUSED ? Kind.UNUSED : Kind.OTHER;
        }
        if (HashPage.has(page, HashPage.BEING_SPLIT)) {
            return Kind.BUCKET_IN_SPLIT;
        }
        return HashPage.has(page, HashPage.NEEDS_SPLIT_CLEANUP) ? Kind.BUCKET_AFTER_SPLIT : Kind.BUCKET;
    }

    PageKinds<Kind> kinds() {
        return kinds;
    }

    int count(int block) {
        return counts[block];
    }

    void setCount(int block, int count) {
        counts[block] = (short) count;
    }

    boolean hasCopies(int[] chain) {
        return kinds.get(chain[0]) == Kind.BUCKET_AFTER_SPLIT;
    }

    int pagesNeeded(int[] chain) {
        long entries = 0;
        for (int block : chain) {
            entries += count(block);
        }
        return (int) Math.max(1, Math.ceilDiv(entries, HashPage.CAPACITY));
    }

    /** A chain in which {@link #follow} has found no fault. Safe from any thread. */
    int[] checked(int bucketBlock) {
        return IntStream.iterate(bucketBlock, block -> block != Pages.INVALID_BLOCK, block -> nexts[block])
                .toArray();
    }

    /** Lets every chain be followed once more. */
    void rewind() {
        reached.clear();
    }

    /** A bucket's pages in order, up to the first that is damaged or out of place. No page is given out twice. */
    int[] follow(int bucketBlock, IndexReader.Faults faults) {
        Kind kind = kinds.get(bucketBlock);
        if (kind != Kind.BUCKET && kind != Kind.BUCKET_AFTER_SPLIT && kind != Kind.BUCKET_IN_SPLIT) {
            if (kind != Kind.DAMAGED) {
                faults.report(bucketBlock, "a bucket should begin here");
            }
            return new int[0];
        }
        int[] chain = {bucketBlock};
        int length = 1;
        for (int block = nexts[bucketBlock]; block != Pages.INVALID_BLOCK; block = nexts[block]) {
            if (kinds.get(block) != Kind.OVERFLOW || reached.get(block)) {
                if (kinds.get(block) != Kind.DAMAGED) {
                    faults.report(
                            chain[length - 1], "the next page, block " + block + ", is not a further overflow page");
                }
                break;
            }
            reached.set(block);
            if (length == chain.length) {
                chain = Arrays.copyOf(chain, 2 * length);
            }
            chain[length++] = block;
        }
        return length == chain.length ? chain : Arrays.copyOf(chain, length);
    }
}
