package io.coldvac.engine.kernel;

import io.coldvac.engine.format.Page;

/** The loops over whole pages, which have a vector form and a scalar one. */
public interface PageKernel {
    int LANES = 32;
    int PRIME = 16777619;
    int ROW_BYTES = LANES * 4;
    /** The checksum is the low half of this lane in the first row. */
    int CHECKSUM_LANE = Page.CHECKSUM / 4;

    /** Arrays of line pointers, places or indexes are longer than their contents by this, the widest vector. */
    int SLACK = 16;

    /** PostgreSQL's page hash: 32 interleaved FNV-like sums over the page, with its checksum field read as zero. */
    int hash(Page page);

    /**
     * Compares the page with a copy of another. Bit m of {@code words[n]} says that the m-th words of their n-th sectors
     * differ.
     */
    void differingWords(Page page, long[] other, long[] words);

    /** The hash, in a pass that also copies the page to {@code words}. */
    default int hashAndCopy(Page page, long[] words) {
        page.getWords(0, words, 0, Page.WORDS);
        return hash(page);
    }

    /** The hash, in a pass that also does {@link #differingWords}. */
    default int hashAndCompare(Page page, long[] other, long[] words) {
        differingWords(page, other, words);
        return hash(page);
    }

    /** Makes moves in a copy of a page. All have one length, and none reads or writes what another writes. */
    void moveItems(long[] words, int[] moves, int count, int itemWords);

    /** See {@link HeaderPair#search}. */
    void search(HeaderPair headers, long[] words, int[] linePointers, int first, int end);

    /** See {@code PageItems#drop}. */
    int drop(int[] linePointers, int first, int end, long[] marked, int floor, int[] places);

    /** See {@code PageItems#listBelow}. */
    int listBelow(int[] linePointers, int count, int floor, int[] indexes);

    /** The starting value of each lane, fixed by the page format. */
    static int[] seeds() {
        return new int[] {
            0x5B1F36E9, 0xB8525960, 0x02AB50AA, 0x1DE66D2A,
            0x79FF467A, 0x9BB9F8A3, 0x217E7CD2, 0x83E13D2C,
            0xF8D4474F, 0xE39EB970, 0x42C6AE16, 0x993216FA,
            0x7B093B5D, 0x98DAFF3C, 0xF718902A, 0x0B1C9CDB,
            0xE58F764B, 0x187636BC, 0x5D7B3BB1, 0xE73DE7DE,
            0x92BEC979, 0xCCA6C0B2, 0x304A0979, 0x85AA43D4,
            0x783125BB, 0x6CA8EAA2, 0xE407EAC6, 0x4B5CFC3E,
            0x9FBF8C76, 0x15CA20BE, 0xF2CA9FD3, 0x959BD756
        };
    }
}
