package io.coldvac.engine.index.hnsw;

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

    /** Those that were met after the first so many. */
    int[] after(int first) {
        int[] items = new int[size - first];
        for (int i = 0; i < items.length; i++) {
            items[i] = slots[order[first + i]] - 1;
        }
        return items;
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
        int[] all = after(0);
        order = new int[2 * size];
        slots = new int[SLOTS_PER_ELEMENT * order.length];
        size = 0;
        for (int item : all) {
            add(item);
        }
    }
}
