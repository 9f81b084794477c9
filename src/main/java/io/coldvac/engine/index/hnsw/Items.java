package io.coldvac.engine.index.hnsw;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbers the items of an index in the order of the file, and knows in one byte what each is. */
final class Items {
    static final int NONE = -1;

    /** A live element has its level plus one. */
    private static final byte NEIGHBOUR_TUPLE = 0;

    private static final byte DEAD = -1;
    private static final byte DELETED = -2;

    private static final int GROUP = 8;

    private final int[] firstOfBlock;

    /** The block of every {@link #GROUP}th item. */
    private final int[] blockOfGroup;

    private final byte[] states;

    /** Takes the {@link #statesOf} each block, or null for one without items. */
    Items(byte[] @Nullable [] pages) {
        firstOfBlock = new int[pages.length + 1];
        for (int block = 0; block < pages.length; block++) {
            firstOfBlock[block + 1] =
                    Math.addExact(firstOfBlock[block], pages[block] == null ? 0 : pages[block].length);
        }
        states = new byte[firstOfBlock[pages.length]];
        for (int block = 0; block < pages.length; block++) {
            if (pages[block] != null) {
                System.arraycopy(pages[block], 0, states, firstOfBlock[block], pages[block].length);
            }
        }
        blockOfGroup = new int[Math.ceilDiv(states.length, GROUP)];
        for (int group = 0, block = 0; group < blockOfGroup.length; group++) {
            while (firstOfBlock[block + 1] <= group * GROUP) {
                block++;
            }
            blockOfGroup[group] = block;
        }
    }

    static byte[] statesOf(Page page) {
        byte[] states = new byte[page.maxOffset()];
        for (int offset = 1; offset <= states.length; offset++) {
            states[offset - 1] = state(page, HnswPage.element(page, offset));
        }
        return states;
    }

    private static byte state(Page page, int at) {
        if (at == 0) {
            return NEIGHBOUR_TUPLE;
        }
        if (HnswPage.heapTids(page, at) == 0) {
            return HnswPage.isDeleted(page, at) ? DELETED : DEAD;
        }
        return (byte) Math.min(HnswPage.level(page, at) + 1, Byte.MAX_VALUE);
    }

    int count() {
        return states.length;
    }

    IntStream all() {
        return IntStream.range(0, states.length);
    }

    /** The element in this place, or {@link #NONE}. */
    int elementAt(long tid) {
        int block = Tid.block(tid);
        if (block < 0 || block >= firstOfBlock.length - 1 || Tid.offset(tid) == 0) {
            return NONE;
        }
        int item = firstOfBlock[block] + Tid.offset(tid) - 1;
        return item < firstOfBlock[block + 1] && states[item] != NEIGHBOUR_TUPLE ? item : NONE;
    }

    long tid(int item) {
        int block = blockOfGroup[item / GROUP];
        while (firstOfBlock[block + 1] <= item) {
            block++;
        }
        return Tid.of(block, item - firstOfBlock[block] + 1);
    }

    /** The level of a live element. It is negative for any other item. */
    int level(int item) {
        return states[item] - 1;
    }

    boolean isLiveOn(int item, int layer) {
        return states[item] > layer;
    }

    boolean isDead(int item) {
        return states[item] == DEAD;
    }

    boolean isDeleted(int item) {
        return states[item] == DELETED;
    }

    /** The first live element of the highest level, or {@link #NONE}. */
    int highest() {
        return all().filter(item -> isLiveOn(item, 0))
                .reduce((best, item) -> level(item) > level(best) ? item : best)
                .orElse(NONE);
    }
}
