package io.coldvac.engine.index.support;

import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.IndexReader;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Checks that links to single items of an index lead to items that exist. It takes six bytes for each page. */
public final class ItemTargets {
    private static final short UNKNOWN = -1;

    private final short[] itemCounts;
    private final AtomicIntegerArray highestTargets;

    public ItemTargets(int blocks) {
        itemCounts = new short[blocks];
        Arrays.fill(itemCounts, UNKNOWN);
        highestTargets = new AtomicIntegerArray(blocks);
    }

    public void setItemCount(int block, int count) {
        itemCounts[block] = (short) count;
    }

    /** Notes a link, given as a packed TID. Safe from any thread. */
    public void add(long target) {
        int block = Pages.checkLink(Tid.block(target), itemCounts.length, "a link");
        highestTargets.accumulateAndGet(block, Tid.offset(target), Math::max);
    }

    public void check(IndexReader.Faults faults) {
        for (int block = 0; block < itemCounts.length; block++) {
            if (itemCounts[block] != UNKNOWN && highestTargets.get(block) > itemCounts[block]) {
                faults.report(block, "a link leads to item " + highestTargets.get(block) + ", which is not in use");
            }
        }
    }
}
