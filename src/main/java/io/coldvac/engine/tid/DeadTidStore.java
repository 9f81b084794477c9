package io.coldvac.engine.tid;

/**
 * The dead items of one table in one round. Writers and readers never overlap in time.
 *
 * <p>A page's items travel as a bitmap of {@link #OFFSET_WORDS} longs, in which bit n stands for offset number n.
 */
public interface DeadTidStore {
    int OFFSET_WORDS = 5;
    /** Blocks are stored in aligned groups of this many, and each group must be filled by a single writer. */
    int GROUP_BLOCKS = 64;

    /** Makes the store for one round. */
    @FunctionalInterface
    interface Factory {
        DeadTidStore create(int heapBlocks);
    }

    /** One thread's way in. Blocks ascend within a group. */
    interface Writer {
        void add(int block, long[] offsets);

        /** Publishes what was added. */
        void flush();
    }

    Writer writer();

    DeadTids reader();

    /** Safe from any thread. */
    boolean hasBlock(int block);

    /** Copies a block's bitmap into {@code offsets}. Safe from any thread. */
    void offsets(int block, long[] offsets);

    long bytes();

    /** The most that one group can add to {@link #bytes()}; the scan stays within its memory limit by this. */
    int maxBytesPerGroup();
}
