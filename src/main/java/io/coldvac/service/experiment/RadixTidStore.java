package io.coldvac.service.experiment;

import io.coldvac.engine.format.Tid;
import io.coldvac.engine.tid.DeadTidStore;
import io.coldvac.engine.tid.DeadTids;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The baseline that the parallel vacuum patches use: a radix tree from block number to offset bitmap, behind one lock
 * that a writer takes for every block. As in PostgreSQL, lookups take no lock, since nobody writes by then. Unlike
 * there, every node has all 256 slots.
 */
final class RadixTidStore implements DeadTidStore {
    private static final int LEVEL_BITS = 8;
    private static final int SLOTS = 1 << LEVEL_BITS;
    private static final int ARRAY_HEADER_BYTES = 16;
    private static final int NODE_BYTES = ARRAY_HEADER_BYTES + 4 * SLOTS;
    private static final long[] NONE = {};

    private final Lock lock = new ReentrantLock();
    private final LongAdder lockWaitNanos;
    private final @Nullable Object[] root = new Object[SLOTS];
    private final int rootShift;
    private final AtomicLong bytes = new AtomicLong();

    RadixTidStore(int heapBlocks, LongAdder lockWaitNanos) {
        this.lockWaitNanos = lockWaitNanos;
        rootShift = (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(heapBlocks | 1)) / LEVEL_BITS * LEVEL_BITS;
    }

    @Override
    public Writer writer() {
        return new Writer() {
            @Override
            public void add(int block, long[] offsets) {
                insert(block, offsets);
            }

            @Override
            public void flush() {}
        };
    }

    @Override
    public DeadTids reader() {
        return new DeadTids() {
            @Override
            public boolean contains(long tid) {
                return has(leaf(Tid.block(tid)), tid);
            }

            @Override
            public int lookup(long[] tids, int count, long[] dead) {
                Arrays.fill(dead, 0, Math.ceilDiv(count, Long.SIZE), 0);
                int found = 0;
                long[] leaf = NONE;
                for (int i = 0; i < count; i++) {
                    if (i == 0 || Tid.block(tids[i]) != Tid.block(tids[i - 1])) {
                        leaf = leaf(Tid.block(tids[i]));
                    }
                    int hit = has(leaf, tids[i]) ? 1 : 0;
                    dead[i / Long.SIZE] |= (long) hit << i;
                    found += hit;
                }
                return found;
            }
        };
    }

    @Override
    public boolean hasBlock(int block) {
        return leaf(block).length > 0;
    }

    @Override
    public void offsets(int block, long[] offsets) {
        long[] leaf = leaf(block);
        Arrays.fill(offsets, 0);
        System.arraycopy(leaf, 0, offsets, 0, leaf.length);
    }

    @Override
    public long bytes() {
        return bytes.get();
    }

    @Override
    public int maxBytesPerGroup() {
        return rootShift / LEVEL_BITS * NODE_BYTES + GROUP_BLOCKS * (ARRAY_HEADER_BYTES + 8 * OFFSET_WORDS);
    }

    private void insert(int block, long[] offsets) {
        int words = OFFSET_WORDS;
        while (words > 1 && offsets[words - 1] == 0) {
            words--;
        }
        boolean free = lock.tryLock();
        if (!free) {
            awaitLock();
        }
        try {
            @Nullable Object[] node = root;
            for (int shift = rootShift; shift > 0; shift -= LEVEL_BITS) {
                node = child(node, block >>> shift & (SLOTS - 1));
            }
            node[block & (SLOTS - 1)] = Arrays.copyOf(offsets, words);
            bytes.addAndGet(ARRAY_HEADER_BYTES + 8L * words);
        } finally {
            lock.unlock();
        }
    }

    @SuppressWarnings("LockNotBeforeTry")
    private void awaitLock() {
        long start = System.nanoTime();
        lock.lock();
        lockWaitNanos.add(System.nanoTime() - start);
    }

    private @Nullable Object[] child(@Nullable Object[] node, int slot) {
        if (node[slot] instanceof Object[] present) {
            return present;
        }
        @Nullable Object[] made = new Object[SLOTS];
        node[slot] = made;
        bytes.addAndGet(NODE_BYTES);
        return made;
    }

    private long[] leaf(int block) {
        if (Integer.toUnsignedLong(block) >>> rootShift >= SLOTS) {
            return NONE;
        }
        Object found = root;
        for (int shift = rootShift; found instanceof Object[] node; shift -= LEVEL_BITS) {
            found = node[block >>> shift & (SLOTS - 1)];
        }
        return found instanceof long[] leaf ? leaf : NONE;
    }

    private static boolean has(long[] leaf, long tid) {
        int offset = Tid.offset(tid);
        return offset >>> 6 < leaf.length && (leaf[offset >>> 6] >>> offset & 1) != 0;
    }
}
