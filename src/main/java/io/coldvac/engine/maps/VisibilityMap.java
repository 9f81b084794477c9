package io.coldvac.engine.maps;

import io.coldvac.engine.format.VisibilityPage;

/** The visibility map, two bits for each heap block, read into and written from one byte for each. */
public final class VisibilityMap {
    public static final int ALL_VISIBLE = VisibilityPage.ALL_VISIBLE;
    public static final int ALL_FROZEN = VisibilityPage.ALL_FROZEN;

    private static final int BITS = ALL_VISIBLE | ALL_FROZEN;

    private VisibilityMap() {}

    public static byte[] read(MapFork map, int heapBlocks) {
        byte[] marks = new byte[heapBlocks];
        map.read((page, contents) -> {
            for (int i = 0, count = blocksOn(page, heapBlocks); i < count; i++) {
                int bits = contents[i >> 2] >> (2 * (i & 3)) & BITS;
                marks[page * VisibilityPage.HEAP_BLOCKS + i] = (byte) ((bits & ALL_VISIBLE) != 0 ? bits : 0);
            }
        });
        return marks;
    }

    /** Bits from {@code heapBlocks} on are cleared: they would cover whatever the table later grows into. */
    public static void write(MapTarget map, byte[] marks, int heapBlocks) {
        int lastMarked = heapBlocks;
        while (lastMarked > 0 && (marks[lastMarked - 1] & BITS) == 0) {
            lastMarked--;
        }
        map.write(Math.ceilDiv(lastMarked, VisibilityPage.HEAP_BLOCKS), (page, contents) -> {
            for (int i = 0, count = blocksOn(page, heapBlocks); i < count; i++) {
                contents[i >> 2] = (byte)
                        (contents[i >> 2] | (marks[page * VisibilityPage.HEAP_BLOCKS + i] & BITS) << (2 * (i & 3)));
            }
        });
    }

    private static int blocksOn(int page, int heapBlocks) {
        return Math.clamp(heapBlocks - (long) page * VisibilityPage.HEAP_BLOCKS, 0, VisibilityPage.HEAP_BLOCKS);
    }

    /** How many of the first {@code blocks} marks have the {@code bit}. */
    public static int count(byte[] marks, int blocks, int bit) {
        int count = 0;
        for (int block = 0; block < blocks; block++) {
            count += (marks[block] & bit) != 0 ? 1 : 0;
        }
        return count;
    }
}
