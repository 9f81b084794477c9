package io.coldvac.engine.index.support;

import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/** Each page's parent in a tree, gathered from the internal pages, so that no parent is searched for by key. */
public final class Downlinks {
    public static final int NO_PARENT = -1;

    /** The parent's block plus one: GiST's root is block 0. */
    private final AtomicIntegerArray parents;

    public Downlinks(int blocks) {
        parents = new AtomicIntegerArray(blocks);
    }

    /** Safe from any thread. */
    public void addAll(int parent, int[] children) {
        for (int child : children) {
            add(parent, child);
        }
    }

    private void add(int parent, int child) {
        Pages.checkLink(child, parents.length(), "a downlink");
        if (child == parent || !parents.compareAndSet(child, 0, parent + 1)) {
            throw new CorruptPageException("more than one downlink leads to block " + child);
        }
    }

    /** Adds the blocks in the tuple headers from {@code firstOffset} on. */
    public void addTuples(int parent, Page page, int firstOffset) {
        Pages.require(firstOffset <= page.maxOffset(), "an internal page has no downlink");
        for (int offset = firstOffset, last = page.maxOffset(); offset <= last; offset++) {
            long header = IndexTuple.header(page, offset, page.linePointer(offset), page.upper(), page.special());
            add(parent, IndexTuple.block(header));
        }
    }

    public void clear() {
        for (int block = 0; block < parents.length(); block++) {
            parents.setPlain(block, 0);
        }
    }

    public int parentOf(int block) {
        return parents.get(block) - 1;
    }

    /** Each once, in ascending order. */
    public int[] parentsOf(BitSet children) {
        BitSet found = new BitSet();
        for (int child = children.nextSetBit(0); child >= 0; child = children.nextSetBit(child + 1)) {
            if (parentOf(child) != NO_PARENT) {
                found.set(parentOf(child));
            }
        }
        return found.stream().toArray();
    }

    /** The children that are in {@code chosen} or next to one that is, in order. */
    public static IntStream withNeighbours(int[] children, BitSet chosen) {
        int last = children.length - 1;
        return IntStream.rangeClosed(0, last)
                .filter(i -> chosen.get(children[i])
                        || chosen.get(children[Math.max(0, i - 1)])
                        || chosen.get(children[Math.min(last, i + 1)]))
                .map(i -> children[i]);
    }

    /** The blocks in the tuple headers from {@code firstOffset} on. */
    public static int[] children(Page page, int firstOffset) {
        int[] children = new int[page.maxOffset() - firstOffset + 1];
        Arrays.setAll(children, i -> IndexTuple.block(IndexTuple.header(page, firstOffset + i)));
        return children;
    }
}
