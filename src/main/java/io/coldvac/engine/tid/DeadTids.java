package io.coldvac.engine.tid;

/** Answers whether heap TIDs are dead. One instance serves one thread. Any long is a safe argument. */
public interface DeadTids {
    /** Looks up one packed {@link io.coldvac.engine.format.Tid}. */
    boolean contains(long tid);

    /**
     * Answers for the first {@code count} TIDs, best a page's worth, and returns how many are dead. Bit i of the bitmap
     * {@code dead} stands for the i-th TID; its last word in use is filled up with zeros. Unless a store does better,
     * this asks for one TID at a time.
     */
    default int lookup(long[] tids, int count, long[] dead) {
        int found = 0;
        for (int first = 0; first < count; first += Long.SIZE) {
            long hits = 0;
            for (int i = first; i < Math.min(count, first + Long.SIZE); i++) {
                hits |= (contains(tids[i]) ? 1L : 0L) << i;
            }
            dead[first / Long.SIZE] = hits;
            found += Long.bitCount(hits);
        }
        return found;
    }
}
