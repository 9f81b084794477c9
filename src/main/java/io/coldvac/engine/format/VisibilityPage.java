package io.coldvac.engine.format;

/** A page of the visibility map: two bits for each heap block, from the end of the page's header on. */
public final class VisibilityPage {
    public static final int ALL_VISIBLE = 1;
    public static final int ALL_FROZEN = 2;
    public static final int HEAP_BLOCKS = 4 * (Page.BYTES - Page.HEADER_BYTES);

    private VisibilityPage() {}

    /** The block of the map that has a heap block's bits. */
    public static int blockOf(int heapBlock) {
        return heapBlock / HEAP_BLOCKS;
    }

    /** {@code heapBlock} may also count from the page's first. */
    public static int bits(Page page, int heapBlock) {
        return page.u8(offset(heapBlock)) >> shift(heapBlock) & (ALL_VISIBLE | ALL_FROZEN);
    }

    public static void addBits(Page page, int heapBlock, int bits) {
        page.putU8(offset(heapBlock), page.u8(offset(heapBlock)) | bits << shift(heapBlock));
    }

    private static int offset(int heapBlock) {
        return Page.HEADER_BYTES + heapBlock % HEAP_BLOCKS / 4;
    }

    private static int shift(int heapBlock) {
        return 2 * (heapBlock % 4);
    }
}
