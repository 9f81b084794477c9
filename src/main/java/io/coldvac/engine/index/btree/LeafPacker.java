package io.coldvac.engine.index.btree;

import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import org.jspecify.annotations.Nullable;

/** Turns the entries of old leaves into the tuples of new ones, merging equal keys into posting lists if it may. */
final class LeafPacker {
    /** As in CREATE INDEX, a posting tuple takes a tenth of a page at most. */
    private static final int MAX_POSTING_BYTES = 808;

    private final BtreeLevel leaves;
    private final boolean deduplicates;
    private final @Nullable KeyCompressor compressor;

    /** The live TIDs of one page, each with the word at which its entry starts. */
    private final long[] liveTids = new long[BtreePage.MAX_TIDS];

    private final int[] liveStarts = new int[BtreePage.MAX_TIDS];

    /** The open tuple: its key, under a header without a TID, and its TIDs. */
    private final long[] key = new long[Page.WORDS];

    private final long[] held = new long[MAX_POSTING_BYTES / IndexTuple.TID_BYTES];
    private int keyWords;
    private int heldCount;
    private int maxHeld;

    /** The {@linkplain Pivots parting} of the next tuple from the last. */
    private int parting = Pivots.NO_PARTING;

    LeafPacker(BtreeLevel leaves, boolean deduplicates, @Nullable KeyCompressor compressor) {
        this.compressor = compressor;
        this.leaves = leaves;
        this.deduplicates = deduplicates;
    }

    /** Takes a page's checked items from index {@code first} to before {@code end}, with their new TIDs in order. */
    void addAll(long[] words, int[] linePointers, int first, int end, long[] tids) {
        // Which rows are dead cannot be predicted, so the live ones are gathered first, without a branch.
        int[] starts = liveStarts;
        long[] live = liveTids;
        int count = 0;
        for (int item = first, position = 0; item < end; item++) {
            int at = LinePointer.offset(linePointers[item]) >> 3;
            for (int next = position + BtreeLeaf.tidCount(words[at]); position < next; position++) {
                starts[count] = at;
                live[count] = tids[position];
                // Only TidMap.DEAD is negative.
                count += (int) (~tids[position] >>> 63);
            }
        }
        for (int i = 0, opened = -1; i < count; i++) {
            if (starts[i] != opened) {
                opened = starts[i];
                long[] compressed = compressor == null ? null : compressor.compress(words, opened);
                open(compressed == null ? words : compressed, compressed == null ? opened : 0);
            }
            hold(live[i]);
        }
    }

    /** Passes an old high key. Several may lie between two live entries, and each is a proof. */
    void part(int columns) {
        flush();
        parting = Math.min(parting, columns);
    }

    private void open(long[] words, int at) {
        int bytes = BtreeLeaf.keyBytes(words[at]);
        Pages.require(
                (bytes & 7) == 0 && bytes <= BtreeLevel.MAX_ITEM_BYTES, "an entry has a size that no key can have");
        long header = IndexTuple.bareHeader(words[at], bytes);
        if (deduplicates && header == key[0] && hasOpenKey(words, at)) {
            return;
        }
        flush();
        keyWords = bytes >> 3;
        key[0] = header;
        for (int i = 1; i < keyWords; i++) {
            key[i] = words[at + i];
        }
        maxHeld = deduplicates ? Math.max(1, (MAX_POSTING_BYTES - bytes) / IndexTuple.TID_BYTES) : 1;
    }

    private boolean hasOpenKey(long[] words, int at) {
        for (int i = 1; i < keyWords; i++) {
            if (key[i] != words[at + i]) {
                return false;
            }
        }
        return true;
    }

    private void hold(long tid) {
        if (heldCount == maxHeld) {
            flush();
        }
        Pages.require(heldCount == 0 || held[heldCount - 1] < tid, "the TIDs of one key are out of order");
        held[heldCount++] = tid;
    }

    /** Ends the open tuple. Its key stays. */
    void flush() {
        if (heldCount == 0) {
            return;
        }
        int listWords = heldCount == 1 ? 0 : (heldCount * IndexTuple.TID_BYTES + 7) >> 3;
        int at = parting == Pivots.NO_PARTING
                ? leaves.allocate(keyWords + listWords, listWords)
                : leaves.allocateParted(key, parting, keyWords + listWords, listWords);
        parting = Pivots.NO_PARTING;
        long[] page = leaves.words;
        for (int i = 1; i < keyWords; i++) {
            page[at + i] = key[i];
        }
        if (heldCount == 1) {
            page[at] = key[0] | IndexTuple.stored(held[0]);
        } else {
            page[at] = BtreeLeaf.postingHeader(key[0], heldCount, (keyWords + listWords) << 3);
            putList(page, at + keyWords);
        }
        heldCount = 0;
    }

    /** Four TIDs fill three words. */
    private void putList(long[] page, int start) {
        int at = start;
        long word = 0;
        int bits = 0;
        for (int i = 0; i < heldCount; i++) {
            long pointer = IndexTuple.stored(held[i]);
            word |= pointer << bits;
            bits += 48;
            if (bits >= Long.SIZE) {
                page[at++] = word;
                bits -= Long.SIZE;
                word = pointer >>> (48 - bits);
            }
        }
        if (bits > 0) {
            page[at] = word;
        }
    }
}
