package io.coldvac.engine.tid;

import static io.coldvac.engine.tid.TidGroups.BITMAPS;
import static io.coldvac.engine.tid.TidGroups.PRESENT;
import static io.coldvac.engine.tid.TidGroups.STRIDE;

import io.coldvac.engine.format.Bits;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A two-level bitmap. Each group of 64 blocks is one array that a single worker builds and stores in its own slot, so
 * writing takes no lock and a lookup touches two or three cache lines.
 */
public final class BitmapTidStore implements DeadTidStore {
    private static final int ARRAY_HEADER_BYTES = 16;

    /** Beyond this size a lookup waits for memory in either form. */
    private static final long MOST_FLAT_BYTES = 16 << 20;

    private static final int MOST_FLAT_GROWTH = 4;

    private final long[][] groups;
    private final LongAdder bytes = new LongAdder();
    private @Nullable FlatBitmap flatCopy;
    private boolean triedFlat;

    public BitmapTidStore(int heapBlocks) {
        groups = new long[Math.ceilDiv(heapBlocks, GROUP_BLOCKS)][];
        Arrays.fill(groups, TidGroups.EMPTY);
    }

    @Override
    public Writer writer() {
        return new GroupWriter();
    }

    @Override
    public DeadTids reader() {
        int first = 0;
        int end = groups.length;
        while (first < end && groups[first][PRESENT] == 0) {
            first++;
        }
        while (first < end && groups[end - 1][PRESENT] == 0) {
            end--;
        }
        return readerOf(first, end);
    }

    private DeadTids readerOf(int firstGroup, int endGroup) {
        return new BitmapReader(groups, firstGroup, endGroup, () -> flatCopy(firstGroup, endGroup));
    }

    @Override
    public boolean hasBlock(int block) {
        return (TidGroups.groupOf(groups, block)[PRESENT] >>> block & 1) != 0;
    }

    @Override
    public void offsets(int block, long[] offsets) {
        long[] group = TidGroups.groupOf(groups, block);
        int stride = TidGroups.strideOf(group, block);
        Arrays.fill(offsets, 0);
        System.arraycopy(group, TidGroups.baseOf(group, block, stride), offsets, 0, stride);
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
        if (!triedFlat) {
            triedFlat = true;
            int lastOffset = 0;
            for (int group = firstGroup; group < endGroup; group++) {
                lastOffset = Math.max(lastOffset, TidGroups.lastOffsetOf(groups[group]));
            }
            int blocks = (endGroup - firstGroup) * GROUP_BLOCKS;
            if (FlatBitmap.bytes(blocks, lastOffset) <= Math.min(MOST_FLAT_BYTES, MOST_FLAT_GROWTH * bytes())) {
                flatCopy = new FlatBitmap(firstGroup * GROUP_BLOCKS, blocks, lastOffset);
                for (int group = firstGroup; group < endGroup; group++) {
                    copyGroup(group, flatCopy);
                }
            }
        }
        return flatCopy;
    }

    private void copyGroup(int index, FlatBitmap target) {
        long[] group = groups[index];
        int stride = (int) group[STRIDE];
        int at = BITMAPS;
        for (long left = group[PRESENT]; left != 0; left &= left - 1, at += stride) {
            target.add(index * GROUP_BLOCKS + Bits.trailingZeros(left), group, at, stride);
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
