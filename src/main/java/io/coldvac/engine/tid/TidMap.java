package io.coldvac.engine.tid;

/**
 * Where a shrink puts each row. The map is monotonic: of two live TIDs the lower one stays the lower. One instance
 * serves one thread.
 */
@FunctionalInterface
public interface TidMap {
    /** The answer for a TID at which no live row is rooted. */
    long DEAD = -1;

    /**
     * Replaces each of the first {@code count} packed TIDs, best a page's worth, by its new one or by {@link #DEAD}.
     * They come in any order, and any 48 bits are a safe argument.
     */
    void map(long[] tids, int count);
}
