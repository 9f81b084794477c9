package io.coldvac.tid;

import io.coldvac.format.Tid;

/**
 * The dead items of a range of blocks as one plain bitmap, for TIDs in random order: a lookup is a multiplication and
 * one read. Each block's words end in a zero one, to which all larger offset numbers lead.
 */
final class FlatBitmap {
    private final int firstBlock;
    private final int blocks;
    private final int stride;
    private final long[] words;

    /** No block of the range has more than {@code offsetWords} words in use. */
    FlatBitmap(DeadTidStore store, int firstBlock, int blocks, int offsetWords) {
        this.firstBlock = firstBlock;
        this.blocks = blocks;
        this.stride = offsetWords + 1;
        this.words = new long[Math.toIntExact(bytes(blocks, offsetWords) / Long.BYTES)];
        long[] offsets = new long[DeadTidStore.OFFSET_WORDS];
        for (int i = 0; i < blocks; i++) {
            store.offsets(firstBlock + i, offsets);
            System.arraycopy(offsets, 0, words, i * stride, offsetWords);
        }
    }

    static long bytes(int blocks, int offsetWords) {
        return (blocks + 1L) * (offsetWords + 1) * Long.BYTES;
    }

    /** Answers for up to 64 TIDs, the first in the lowest bit. */
    long lookUp(long[] tids, int first, int end) {
        long[] bitmap = words;
        long hits = 0;
        for (int done = 0; done < end - first; done++) {
            int i = end - 1 - done;
            long tid = tids[i];
            // All blocks outside the range lead to the empty one behind it.
            int distance = Tid.block(tid) - firstBlock;
            int place = Math.min((distance | distance >> 31) & Integer.MAX_VALUE, blocks);
            int word = Math.min(Tid.offset(tid) >>> 6, stride - 1);
            hits = hits << 1 | (bitmap[place * stride + word] >>> tid & 1);
        }
        return hits;
    }
}
