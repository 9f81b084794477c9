package io.coldvac.engine.tid;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.format.Tid;

/**
 * The dead items of a range of blocks as one plain bitmap, for TIDs in random order: a lookup is a multiplication and
 * one read. The blocks' bits lie close together, so that more of them stay in the processor's cache. Each block's bits
 * end in a zero, to which all larger offset numbers lead.
 */
final class FlatBitmap {
    private final int firstBlock;
    private final int blocks;
    private final int stride;
    private final long[] words;

    /** No block of the range has a dead item past {@code lastOffset}. */
    FlatBitmap(int firstBlock, int blocks, int lastOffset) {
        this.firstBlock = firstBlock;
        this.blocks = blocks;
        this.stride = lastOffset + 2;
        this.words = new long[Math.toIntExact(bytes(blocks, lastOffset) / Long.BYTES)];
    }

    static long bytes(int blocks, int lastOffset) {
        return Math.ceilDiv((blocks + 1L) * (lastOffset + 2), Long.SIZE) * Long.BYTES;
    }

    /** Adds one block's bitmap, which is {@code count} words of {@code source}. */
    void add(int block, long[] source, int first, int count) {
        for (int i = 0; i < count; i++) {
            Bits.setAt(words, (block - firstBlock) * stride + i * Long.SIZE, source[first + i]);
        }
    }

    /** Finds the bit of each TID. Alone, this loop becomes vector instructions. */
    void locate(long[] tids, int count, int[] positions) {
        int first = firstBlock;
        int outside = blocks;
        int bits = stride;
        for (int i = 0; i < count; i++) {
            // All blocks outside the range lead to the empty one behind it.
            int distance = Tid.block(tids[i]) - first;
            int place = Math.min((distance | distance >> 31) & Integer.MAX_VALUE, outside);
            positions[i] = place * bits + Math.min(Tid.offset(tids[i]), bits - 1);
        }
    }

    /** Answers for up to 64 TIDs that were located, the first in the lowest bit. */
    long read(int[] positions, int first, int end) {
        long[] bitmap = words;
        long hits = 0;
        for (int done = 0; done < end - first; done++) {
            int position = positions[end - 1 - done];
            hits = hits << 1 | (bitmap[position >>> 6] >>> position & 1);
        }
        return hits;
    }
}
