package io.coldvac.engine.index.hnsw;

import java.util.Arrays;

/** Elements by their distance from one point, as a heap of keys that sort by distance and then by number. */
final class Nearest {
    private long[] keys = new long[256];
    private int size;

    static long key(float distance, int item) {
        return (long) sortable(Float.floatToIntBits(distance)) << Integer.SIZE | item;
    }

    static int item(long key) {
        return (int) key;
    }

    static float distance(long key) {
        return Float.intBitsToFloat(sortable((int) (key >> Integer.SIZE)));
    }

    /** Turns the order of negative floats round. It is its own inverse. */
    private static int sortable(int bits) {
        return bits ^ (bits >> 31 >>> 1);
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    void add(long key) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, 2 * size);
        }
        int at = size++;
        for (; at > 0 && keys[(at - 1) / 2] > key; at = (at - 1) / 2) {
            keys[at] = keys[(at - 1) / 2];
        }
        keys[at] = key;
    }

    long[] sorted() {
        long[] sorted = Arrays.copyOf(keys, size);
        Arrays.sort(sorted);
        return sorted;
    }

    long first() {
        return keys[0];
    }

    long removeFirst() {
        long first = keys[0];
        long last = keys[--size];
        int at = 0;
        for (int child = 1; child < size; at = child, child = 2 * child + 1) {
            if (child + 1 < size && keys[child + 1] < keys[child]) {
                child++;
            }
            if (keys[child] >= last) {
                break;
            }
            keys[at] = keys[child];
        }
        keys[at] = last;
        return first;
    }
}
