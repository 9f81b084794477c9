package io.coldvac.tid;

import io.coldvac.format.Tid;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/**
 * A two-level bitmap. Each group of 64 blocks is one array that a single worker builds and stores in its own slot, so
 * writing takes no lock and a lookup touches two or three cache lines.
 *
 * <pre>group: which blocks are present | words per block | the present blocks' offset bitmaps, in order</pre>
 */
public final class BitmapTidStore implements DeadTidStore {
    private static final int PRESENT = 0;
    private static final int STRIDE = 1;
    private static final int BITMAPS = 2;
    private static final int ARRAY_HEADER_BYTES = 16;
    private static final long[] EMPTY = new long[BITMAPS];

    private final long[][] groups;
    private final LongAdder bytes = new LongAdder();

    public BitmapTidStore(int heapBlocks) {
        groups = new long[Math.ceilDiv(heapBlocks, GROUP_BLOCKS)][];
        Arrays.fill(groups, EMPTY);
    }

    @Override
    public Writer writer() {
        return new GroupWriter();
    }

    @Override
    public DeadTids reader() {
        return new Reader();
    }

    @Override
    public boolean hasBlock(int block) {
        return (groupOf(block)[PRESENT] >>> block & 1) != 0;
    }

    @Override
    public void offsets(int block, long[] offsets) {
        long[] group = groupOf(block);
        int stride = strideOf(group, block);
        Arrays.fill(offsets, 0);
        System.arraycopy(group, baseOf(group, block, stride), offsets, 0, stride);
    }

    @Override
    public long bytes() {
        return bytes.sum();
    }

    @Override
    public int maxBytesPerGroup() {
        return ARRAY_HEADER_BYTES + 8 * (BITMAPS + GROUP_BLOCKS * OFFSET_WORDS);
    }

    private long[] groupOf(int block) {
        int index = block >>> 6;
        return index < groups.length ? groups[index] : EMPTY;
    }

    /** Zero for an absent block. */
    private static int strideOf(long[] group, int block) {
        return (int) (group[STRIDE] & -(group[PRESENT] >>> block & 1));
    }

    private static int baseOf(long[] group, int block, int stride) {
        return BITMAPS + Long.bitCount(group[PRESENT] & (1L << block) - 1) * stride;
    }

    /** Free of branches, because with random keys no predictor can tell a hit from a miss. */
    private static int bitOf(long[] group, int base, int stride, int offset) {
        int word = offset >>> 6;
        int inside = (word - stride) >> 31;
        return (int) (group[base + word & inside] >>> offset) & inside & 1;
    }

    private final class Reader implements DeadTids {
        /** All dead TIDs lie in this range, which is narrow when old rows were purged or a table takes several rounds. */
        private final long lowest;

        private final long highest;
        private final boolean narrow;
        private int[] candidates = new int[0];

        Reader() {
            int first = 0;
            int end = groups.length;
            while (first < end && groups[first][PRESENT] == 0) {
                first++;
            }
            while (first < end && groups[end - 1][PRESENT] == 0) {
                end--;
            }
            lowest = Tid.of(first * GROUP_BLOCKS, 0);
            highest = Tid.of(end * GROUP_BLOCKS, 0) - 1;
            narrow = end - first <= groups.length / 2;
        }

        @Override
        public boolean contains(long tid) {
            return bit(tid) != 0;
        }

        private int bit(long tid) {
            int block = Tid.block(tid);
            long[] group = groupOf(block);
            int stride = strideOf(group, block);
            return bitOf(group, baseOf(group, block, stride), stride, Tid.offset(tid));
        }

        @Override
        public int lookup(long[] tids, int count, boolean[] dead) {
            return narrow ? lookUpCandidates(tids, sift(tids, count, dead), dead) : lookUpAll(tids, count, dead);
        }

        /** Lists the TIDs within the range, and answers for the others. */
        private int sift(long[] tids, int count, boolean[] dead) {
            if (candidates.length < count) {
                candidates = new int[tids.length];
            }
            int[] within = candidates;
            int found = 0;
            for (int i = 0; i < count; i++) {
                within[found] = i;
                found += (int) (~(tids[i] - lowest | highest - tids[i]) >>> 63);
            }
            Arrays.fill(dead, 0, count, false);
            return found;
        }

        private int lookUpCandidates(long[] tids, int count, boolean[] dead) {
            int found = 0;
            for (int i = 0; i < count; i++) {
                int hit = bit(tids[candidates[i]]);
                dead[candidates[i]] = hit != 0;
                found += hit;
            }
            return found;
        }

        private int lookUpAll(long[] tids, int count, boolean[] dead) {
            int found = 0;
            int lastBlock = -1;
            long[] group = EMPTY;
            int stride = 0;
            int base = 0;
            for (int i = 0; i < count; i++) {
                long tid = tids[i];
                int block = Tid.block(tid);
                if (block != lastBlock) {
                    lastBlock = block;
                    group = groupOf(block);
                    stride = strideOf(group, block);
                    base = baseOf(group, block, stride);
                }
                int hit = bitOf(group, base, stride, Tid.offset(tid));
                dead[i] = hit != 0;
                found += hit;
            }
            return found;
        }
    }

    private final class GroupWriter implements Writer {
        private final long[] bitmaps = new long[GROUP_BLOCKS * OFFSET_WORDS];
        private int index;
        private long present;
        private int stride;

        @Override
        public void add(int block, long[] offsets) {
            if (block >>> 6 != index) {
                flush();
                index = block >>> 6;
            }
            if (present >>> block != 0) {
                throw new IllegalStateException("block " + block + " is out of order");
            }
            System.arraycopy(offsets, 0, bitmaps, Long.bitCount(present) * OFFSET_WORDS, OFFSET_WORDS);
            present |= 1L << block;
            for (int word = stride; word < OFFSET_WORDS; word++) {
                if (offsets[word] != 0) {
                    stride = word + 1;
                }
            }
        }

        @Override
        public void flush() {
            if (present == 0) {
                return;
            }
            if (groups[index][PRESENT] != 0) {
                throw new IllegalStateException("group " + index + " has two writers");
            }
            int blocks = Long.bitCount(present);
            long[] group = new long[BITMAPS + blocks * stride];
            group[PRESENT] = present;
            group[STRIDE] = stride;
            for (int i = 0; i < blocks; i++) {
                System.arraycopy(bitmaps, i * OFFSET_WORDS, group, BITMAPS + i * stride, stride);
            }
            groups[index] = group;
            bytes.add(ARRAY_HEADER_BYTES + 8L * group.length);
            present = 0;
            stride = 0;
        }
    }
}
