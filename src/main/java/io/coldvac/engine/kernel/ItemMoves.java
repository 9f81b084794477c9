package io.coldvac.engine.kernel;

import io.coldvac.engine.format.Page;

/** The items that were moved within one page. A move is one int: source, target and length, in 8-byte words. */
public final class ItemMoves {
    public static final int CAPACITY = Page.BYTES / 8;

    private final int[] moves = new int[CAPACITY];
    private int count;

    /** Moves are only hints, so those past the capacity are dropped. */
    public void add(int from, int to, int length) {
        if (count < CAPACITY) {
            moves[count++] = pack(from, to, length);
        }
    }

    public static int pack(int from, int to, int length) {
        return from >> 3 | to >> 3 << 10 | length >> 3 << 20;
    }

    /** Replaces the moves by this many, which the caller puts into the returned array. */
    public int[] reset(int newCount) {
        count = newCount;
        return moves;
    }

    /** The first {@link #count} elements are the moves. */
    public int[] array() {
        return moves;
    }

    /** Makes a move in a copy of a page. */
    public static void apply(int move, long[] words) {
        System.arraycopy(words, from(move) >> 3, words, to(move) >> 3, length(move) >> 3);
    }

    public void clear() {
        count = 0;
    }

    public int count() {
        return count;
    }

    public int get(int index) {
        return moves[index];
    }

    public static int from(int move) {
        return (move & 0x3FF) << 3;
    }

    public static int to(int move) {
        return (move >> 10 & 0x3FF) << 3;
    }

    public static int length(int move) {
        return (move >> 20 & 0x3FF) << 3;
    }
}
