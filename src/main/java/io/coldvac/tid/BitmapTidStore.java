package io.coldvac.tid;

import io.coldvac.format.Tid;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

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
    private static final int SAMPLES = 4;
    private static final long[] EMPTY = new long[BITMAPS];

    /** Beyond this size a lookup waits for memory in either form. */
    private static final long MOST_FLAT_BYTES = 16 << 20;

    private static final int MOST_FLAT_GROWTH = 4;

    private final long[][] groups;
    private final LongAdder bytes = new LongAdder();
    private @Nullable FlatBitmap flatCopy;
    private long flatCopyOfBytes;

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

    /** Null if the copy would be large, or mostly empty. It is made once, for all readers. */
    private synchronized @Nullable FlatBitmap flatCopy(int firstGroup, int endGroup) {
        if (flatCopyOfBytes != bytes()) {
            flatCopyOfBytes = bytes();
            int words = 0;
            for (int group = firstGroup; group < endGroup; group++) {
                words = Math.max(words, (int) groups[group][STRIDE]);
            }
            int blocks = (endGroup - firstGroup) * GROUP_BLOCKS;
            boolean worthIt = FlatBitmap.bytes(blocks, words) <= Math.min(MOST_FLAT_BYTES, MOST_FLAT_GROWTH * bytes());
            flatCopy = worthIt ? new FlatBitmap(this, firstGroup * GROUP_BLOCKS, blocks, words) : null;
        }
        return flatCopy;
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

    private final class Reader implements DeadTids {
        /** All dead TIDs lie in this range, which is narrow when old rows were purged or a table takes several rounds. */
        private final long lowest;

        private final long highest;
        private final boolean narrow;

        private final int firstGroup;
        private final int endGroup;
        private boolean askedForFlat;
        private @Nullable FlatBitmap flat;

        Reader() {
            int first = 0;
            int end = groups.length;
            while (first < end && groups[first][PRESENT] == 0) {
                first++;
            }
            while (first < end && groups[end - 1][PRESENT] == 0) {
                end--;
            }
            firstGroup = first;
            endGroup = end;
            lowest = Tid.of(first * GROUP_BLOCKS, 0);
            highest = Tid.of(end * GROUP_BLOCKS, 0) - 1;
            narrow = end - first <= groups.length / 2;
        }

        @Override
        public boolean contains(long tid) {
            return bit(tid) != 0;
        }

        private int bit(long tid) {
            return (int) (wordOf(tid) >>> tid) & 1;
        }

        @Override
        public int lookup(long[] tids, int count, long[] dead) {
            boolean clustered = areClustered(tids, count);
            if (!clustered && !askedForFlat && count > SAMPLES) {
                askedForFlat = true;
                flat = flatCopy(firstGroup, endGroup);
            }
            int found = 0;
            for (int first = 0; first < count; first += Long.SIZE) {
                int end = Math.min(count, first + Long.SIZE);
                long hits;
                if (clustered) {
                    hits = lookUpClustered(tids, first, end);
                } else if (flat != null) {
                    hits = flat.lookUp(tids, first, end);
                } else {
                    hits = lookUpScattered(tids, first, narrow ? sift(tids, first, end) : -1L >>> -(end - first));
                }
                dead[first / Long.SIZE] = hits;
                found += Long.bitCount(hits);
            }
            return found;
        }

        /** Whether neighbours tend to share a word of the bitmap, going by a few of them. */
        private static boolean areClustered(long[] tids, int count) {
            int shared = 0;
            for (int sample = 0; count > SAMPLES && sample < SAMPLES; sample++) {
                int i = sample * (count - 1) / SAMPLES;
                shared += (tids[i] ^ tids[i + 1]) >>> 6 == 0 ? 1 : 0;
            }
            return shared > SAMPLES / 2;
        }

        /** The word of the bitmap that has the TID's bit, or zero. */
        private long wordOf(long tid) {
            int block = Tid.block(tid);
            long[] group = groupOf(block);
            int stride = strideOf(group, block);
            int word = Tid.offset(tid) >>> 6;
            // Free of branches, because with random keys no predictor can tell a hit from a miss.
            int inside = (word - stride) >> 31;
            return group[baseOf(group, block, stride) + word & inside] & inside;
        }

        /** Marks the TIDs that lie within the range. */
        private long sift(long[] tids, int first, int end) {
            long outside = -1;
            for (int done = 0; done < end - first; done++) {
                int i = end - 1 - done;
                outside = outside << 1 | (tids[i] - lowest | highest - tids[i]) >>> 63;
            }
            return ~outside;
        }

        private long lookUpScattered(long[] tids, int first, long candidates) {
            long hits = 0;
            for (long left = candidates; left != 0; left &= left - 1) {
                int i = Long.numberOfTrailingZeros(left);
                hits |= (long) bit(tids[first + i]) << i;
            }
            return hits;
        }

        /** Finds a word of the bitmap once for all the neighbours that it covers. */
        private long lookUpClustered(long[] tids, int first, int end) {
            long hits = 0;
            long key = -1;
            long word = 0;
            for (int done = 0; done < end - first; done++) {
                long tid = tids[end - 1 - done];
                if ((tid & -Long.SIZE) != key) {
                    key = tid & -Long.SIZE;
                    word = wordOf(key);
                }
                hits = hits << 1 | (word >>> tid & 1);
            }
            return hits;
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
