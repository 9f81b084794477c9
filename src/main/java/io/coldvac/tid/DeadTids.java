package io.coldvac.tid;

/** Answers whether heap TIDs are dead. One instance serves one thread. Any long is a safe argument. */
public interface DeadTids {
    /** Looks up one packed {@link io.coldvac.format.Tid}. */
    boolean contains(long tid);

    /** Sets {@code dead[i]} for the first {@code count} TIDs, best a page's worth, and returns how many are dead. */
    int lookup(long[] tids, int count, boolean[] dead);
}
