package io.coldvac.engine.heap;

import io.coldvac.engine.format.Bits;
import io.coldvac.engine.kernel.HeaderPair;
import io.coldvac.engine.tid.DeadTidStore;

/** A tuple header from an earlier page with its verdict, and the tuples of the current page that have that header. */
final class Precedent {
    long verdict;
    int count;

    private final int which;
    private final long[] settled = new long[DeadTidStore.OFFSET_WORDS];
    private long nextXids;
    private long nextMasks;

    /** 0 until there is a proposal, which no verdict is. */
    private long nextVerdict;

    /** {@code which} is its place in the pair. */
    Precedent(int which) {
        this.which = which;
    }

    /** Makes a tuple the precedent from the next page on. */
    void propose(HeapItems items, int offset, long itsVerdict) {
        nextXids = items.xids(offset);
        nextMasks = items.masks(offset);
        nextVerdict = itsVerdict;
    }

    void beginPage(HeaderPair headers) {
        count = 0;
        if (nextVerdict != 0) {
            headers.set(which, nextXids, nextMasks);
            verdict = nextVerdict;
        }
    }

    /** Takes those of the {@code tuples} from index {@code first} on that the last search found, and returns them. */
    long settle(HeaderPair headers, int first, long tuples) {
        long matches = headers.matches(which) & tuples;
        settled[first / Long.SIZE] = matches;
        count += Long.bitCount(matches);
        return matches;
    }

    /** Puts the verdict in the places of the settled tuples, by offset number. */
    void spellOut(long[] verdicts, int items) {
        for (int first = 0; first < items; first += Long.SIZE) {
            for (long left = settled[first / Long.SIZE]; left != 0; left &= left - 1) {
                verdicts[first + 1 + Bits.trailingZeros(left)] = verdict;
            }
        }
    }
}
