package io.coldvac.engine.index.hnsw;

import java.util.Arrays;

/** The elements that one search has met, in that order. */
final class Visited {
    private static final int SLOTS_PER_ELEMENT = 4;

    /** Where in {@link #slots} each element is. */
    private int[] order = new int[512];

    /** Each number plus one. */
    private int[] slots = new int[SLOTS_PER_ELEMENT * order.length];

    private int size;

    int size() {
        return size;
    }

    int get(int position) {
        return slots[order[position]] - 1;
    }

    void clear() {
        while (size > 0) {
            slots[order[--size]] = 0;
        }
    }

    /** Returns whether the element is new. */
    boolean add(int item) {
        int mask = slots.length - 1;
        int at = (item * 0x9E3779B9) >>> 8 & mask;
        for (; slots[at] != 0; at = (at + 1) & mask) {
            if (slots[at] == item + 1) {
                return false;
            }
        }
        slots[at] = item + 1;
        order[size++] = at;
        if (size == order.length) {
            grow();
        }
        return true;
    }

    private void grow() {
        int[] all = new int[size];
        Arrays.setAll(all, this::get);
        order = new int[2 * size];
        slots = new int[SLOTS_PER_ELEMENT * order.length];
        size = 0;
        for (int item : all) {
            add(item);
        }
    }
}
