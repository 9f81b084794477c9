package io.coldvac.engine.index.hnsw;

import java.util.Arrays;

/** The elements that one search has met. */
final class Visited {
    private static final int LEAST_SLOTS = 2048;

    /** Each number plus one. */
    private int[] slots = new int[LEAST_SLOTS];

    private int size;

    int size() {
        return size;
    }

    void clear() {
        if (slots.length > LEAST_SLOTS) {
            slots = new int[LEAST_SLOTS];
        } else {
            Arrays.fill(slots, 0);
        }
        size = 0;
    }

    /** Returns whether the element is new. */
    boolean add(int item) {
        int mask = slots.length - 1;
        int at = (item * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
        for (; slots[at] != 0; at = (at + 1) & mask) {
            if (slots[at] == item + 1) {
                return false;
            }
        }
        slots[at] = item + 1;
        if (++size > slots.length / 2) {
            grow();
        }
        return true;
    }

    private void grow() {
        int[] old = slots;
        slots = new int[4 * old.length];
        size = 0;
        for (int slot : old) {
            if (slot != 0) {
                add(slot - 1);
            }
        }
    }
}
