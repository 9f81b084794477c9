package io.coldvac.engine.kernel;

import io.coldvac.engine.format.Page;

/** PostgreSQL's data checksum, on the Vector API where that is available and fast. */
public final class PageChecksum {
    private PageChecksum() {}

    /** {@code block} counts from the start of the fork, not of the segment. */
    public static int compute(Page page, int block) {
        return fold(hash(page), block);
    }

    /** All 32 bits behind the checksum. They do not depend on the checksum field. */
    public static int hash(Page page) {
        return PageKernels.CHOSEN.hash(page);
    }

    public static int fold(int hash, int block) {
        return Integer.remainderUnsigned(hash ^ block, 65535) + 1;
    }

    public static boolean isVectorized() {
        return !(PageKernels.CHOSEN instanceof ScalarPageKernel);
    }
}
