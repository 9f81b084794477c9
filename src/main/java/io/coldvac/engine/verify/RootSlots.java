package io.coldvac.engine.verify;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The heap slots that an index entry may point at, for a window of a table's blocks. A page costs 6 bytes, and up to 56
 * more if it has unused or heap-only slots. Workers record different blocks without a lock; lookups come afterwards.
 */
final class RootSlots {
    private static final int BYTES_PER_BLOCK = 6;
    private static final int ARRAY_HEADER_BYTES = 16;
    /** The count of a page that is too damaged to say. Entries that point into it are not at fault. */
    private static final char UNKNOWN = Character.MAX_VALUE;

    private final int start;
    private final int sliceBlocks;
    private final List<Slice> slices = new ArrayList<>();
    private int end;
    private long fullSliceBytes;

    RootSlots(int start, int sliceBlocks) {
        this.start = start;
        this.end = start;
        this.sliceBlocks = sliceBlocks;
    }

    /** Widens the window by one slice, which only the table's end cuts short. */
    Slice extendTo(int newEnd) {
        fullSliceBytes = bytes();
        slices.add(new Slice(end, newEnd - end));
        end = newEnd;
        return slices.getLast();
    }

    int start() {
        return start;
    }

    long bytes() {
        return fullSliceBytes + (slices.isEmpty() ? 0 : slices.getLast().bytes());
    }

    /** Whether the TID lies in the window and is known to be no root. */
    boolean excludes(long tid) {
        int block = Tid.block(tid);
        return block >= start
                && block < end
                && slices.get((block - start) / sliceBlocks).excludes(block, Tid.offset(tid));
    }

    /** Adjacent blocks. */
    static final class Slice {
        private final int first;
        private final char[] counts;
        private final long[] @Nullable [] holes;

        private Slice(int first, int blocks) {
            this.first = first;
            this.counts = new char[blocks];
            this.holes = new long[blocks][];
            Arrays.fill(counts, UNKNOWN);
        }

        void record(int block, Page page) {
            int count = page.maxOffset();
            long[] bits = null;
            for (int item = 1; item <= count; item++) {
                if (!HotChainRules.isRoot(page, item)) {
                    bits = bits != null ? bits : new long[count / Long.SIZE + 1];
                    bits[item / Long.SIZE] |= 1L << item;
                }
            }
            counts[block - first] = (char) count;
            holes[block - first] = bits;
        }

        private boolean excludes(int block, int item) {
            long[] bits = holes[block - first];
            return item < 1
                    || item > counts[block - first]
                    || (bits != null && (bits[item / Long.SIZE] & 1L << item) != 0);
        }

        private long bytes() {
            long bytes = (long) counts.length * BYTES_PER_BLOCK;
            for (long[] bits : holes) {
                bytes += bits == null ? 0 : ARRAY_HEADER_BYTES + (long) Long.BYTES * bits.length;
            }
            return bytes;
        }
    }
}
