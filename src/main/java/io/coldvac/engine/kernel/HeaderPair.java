package io.coldvac.engine.kernel;

import io.coldvac.engine.format.HeapTuple;

/**
 * Two heap tuple headers, and a search for the tuples that have either. The tuples of one transaction have the same
 * header, so this settles most of a large table at a few instructions each. One instance serves one thread.
 */
public final class HeaderPair {
    /** A pattern starts a word before its tuple, so that the last tuple of a page needs no word past the end. */
    static final int PATTERN_WORDS = 4;

    static final int XIDS = 1;
    static final int MASKS = 3;

    /** The two headers and then the bits that count, as patterns. At first the headers are ones that no tuple has. */
    final long[] patterns = {0, 0, 0, -1, 0, 0, 0, -1, 0, -1, 0, HeapTuple.MASK_BITS};

    /** For each word of either header, which items had it. */
    final long[] found = new long[2 * PATTERN_WORDS];

    /** {@code which} is 0 or 1. See {@link HeapTuple#xids} and {@link HeapTuple#masks}. */
    public void set(int which, long xids, long masks) {
        patterns[which * PATTERN_WORDS + XIDS] = xids;
        patterns[which * PATTERN_WORDS + MASKS] = masks;
    }

    /** Looks at up to 64 items, by their indexes. The answer for one that is not a well-formed tuple means nothing. */
    public void search(long[] words, int[] linePointers, int first, int end) {
        PageKernels.CHOSEN.search(this, words, linePointers, first, end);
    }

    /** The items of the last search that have one of the headers, the first in the lowest bit. */
    public long matches(int which) {
        return found[which * PATTERN_WORDS + XIDS] & found[which * PATTERN_WORDS + MASKS];
    }
}
