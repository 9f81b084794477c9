package io.coldvac.engine.tid;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.Tid;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lookups in a {@link BitmapTidStore}. A few samples of each batch show its order, and the order picks the loop. */
final class BitmapReader implements DeadTids {
    private static final int SAMPLES = 4;

    /** Shorter runs of consecutive TIDs are quicker to look up one by one. */
    private static final int SHORTEST_RUN = 12;

    private final long[][] groups;

    /** All dead TIDs lie in this range, which is narrow when old rows were purged or a table takes several rounds. */
    private final long lowest;

    private final long highest;
    private final boolean narrow;
    private @Nullable Supplier<@Nullable FlatBitmap> flatSource;
    private @Nullable FlatBitmap flat;
    private int[] positions = new int[0];
    private long[] counting = new long[0];
    private long[] origins = new long[0];

    /** Only the groups from {@code firstGroup} to before {@code endGroup} have blocks. */
    BitmapReader(long[][] groups, int firstGroup, int endGroup, Supplier<@Nullable FlatBitmap> flatSource) {
        this.groups = groups;
        this.lowest = Tid.of(firstGroup * DeadTidStore.GROUP_BLOCKS, 0);
        this.highest = Tid.of(endGroup * DeadTidStore.GROUP_BLOCKS, 0) - 1;
        this.narrow = endGroup - firstGroup <= groups.length / 2;
        this.flatSource = flatSource;
    }

    @Override
    public boolean contains(long tid) {
        return bit(tid) != 0;
    }

    private int bit(long tid) {
        return (int) (TidGroups.wordOf(groups, tid) >>> tid) & 1;
    }

    @Override
    public int lookup(long[] tids, int count, long[] dead) {
        if (areConsecutive(tids, count)) {
            lookUpRuns(tids, count, dead);
        } else if (areClustered(tids, count)) {
            lookUpClustered(tids, count, dead);
        } else {
            FlatBitmap bitmap = count > SAMPLES ? flat() : null;
            if (bitmap != null) {
                lookUpFlat(bitmap, tids, count, dead);
            } else {
                lookUpScattered(tids, count, dead);
            }
        }
        int found = 0;
        for (int first = 0; first < count; first += Long.SIZE) {
            found += Long.bitCount(dead[first / Long.SIZE]);
        }
        return found;
    }

    private void makeRoomForRuns(int count) {
        origins = new long[count];
        counting = new long[count];
        for (int i = 0; i < count; i++) {
            counting[i] = i;
        }
    }

    private @Nullable FlatBitmap flat() {
        if (flatSource != null) {
            flat = flatSource.get();
            flatSource = null;
        }
        return flat;
    }

    /** As in an index on a column that grows with each insert. */
    private static boolean areConsecutive(long[] tids, int count) {
        int runs = 0;
        for (int sample = 0; count > SHORTEST_RUN && sample < SAMPLES; sample++) {
            int i = sample * (count - SHORTEST_RUN) / SAMPLES;
            runs += tids[i + SHORTEST_RUN] - tids[i] == SHORTEST_RUN ? 1 : 0;
        }
        return runs > SAMPLES / 2;
    }

    /** Whether neighbours tend to share a word of the bitmap, and enough of them to pay for a wrong guess. */
    private static boolean areClustered(long[] tids, int count) {
        int shared = 0;
        for (int sample = 0; count > SHORTEST_RUN && sample < SAMPLES; sample++) {
            int i = sample * (count - SHORTEST_RUN) / SAMPLES;
            shared += tids[i] >>> 6 == tids[i + SHORTEST_RUN / 2] >>> 6 ? 1 : 0;
        }
        return shared > SAMPLES / 2;
    }

    /** The answers for consecutive TIDs are a stretch of the bitmap as it stands. */
    private void lookUpRuns(long[] tids, int count, long[] dead) {
        if (count > origins.length) {
            makeRoomForRuns(count);
        }
        long[] same = subtractPositions(tids, count);
        Arrays.fill(dead, 0, Math.ceilDiv(count, Long.SIZE), 0);
        for (int i = 0; i < count; ) {
            int others = Arrays.mismatch(same, i, count - 1, same, i + 1, count);
            int end = others < 0 ? count : i + others + 1;
            while (i < end) {
                long tid = tids[i];
                int length = Math.min(end - i, Long.SIZE - ((int) tid & Long.SIZE - 1));
                Bits.setAt(dead, i, TidGroups.wordOf(groups, tid) >>> tid & Bits.lowest(length));
                i += length;
            }
        }
    }

    /** Makes consecutive TIDs equal. Alone, this loop becomes vector instructions. */
    private long[] subtractPositions(long[] tids, int count) {
        long[] result = origins;
        long[] subtracted = counting;
        for (int i = 0; i < count; i++) {
            result[i] = tids[i] - subtracted[i];
        }
        return result;
    }

    /** Finds a word of the bitmap once for all the neighbours that it covers. */
    private void lookUpClustered(long[] tids, int count, long[] dead) {
        long key = -1;
        long word = 0;
        for (int first = 0; first < count; first += Long.SIZE) {
            int end = Math.min(count, first + Long.SIZE);
            long hits = 0;
            for (int done = 0; done < end - first; done++) {
                long tid = tids[end - 1 - done];
                if ((tid & -Long.SIZE) != key) {
                    key = tid & -Long.SIZE;
                    word = TidGroups.wordOf(groups, key);
                }
                hits = hits << 1 | (word >>> tid & 1);
            }
            dead[first / Long.SIZE] = hits;
        }
    }

    private void lookUpFlat(FlatBitmap bitmap, long[] tids, int count, long[] dead) {
        if (count > positions.length) {
            positions = new int[tids.length];
        }
        bitmap.locate(tids, count, positions);
        for (int first = 0; first < count; first += Long.SIZE) {
            dead[first / Long.SIZE] = bitmap.read(positions, first, Math.min(count, first + Long.SIZE));
        }
    }

    private void lookUpScattered(long[] tids, int count, long[] dead) {
        for (int first = 0; first < count; first += Long.SIZE) {
            int end = Math.min(count, first + Long.SIZE);
            long hits = 0;
            for (long left = narrow ? sift(tids, first, end) : Bits.lowest(end - first); left != 0; left &= left - 1) {
                int i = Bits.trailingZeros(left);
                hits |= (long) bit(tids[first + i]) << i;
            }
            dead[first / Long.SIZE] = hits;
        }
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
}
