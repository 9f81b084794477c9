package io.coldvac.engine.maps;

import io.coldvac.engine.format.Page;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The free space map, read into and written from one category byte for each block.
 *
 * <p>Its pages form a tree of three levels, stored depth first. Each page holds a binary tree of maxima over its slots.
 */
public final class FreeSpaceMap {
    public static final int BYTES_PER_CATEGORY = 32;

    /** How an index records a reusable page. */
    public static final byte WHOLLY_FREE = (byte) 255;

    /** A page starts with a hint of where to search next. */
    private static final int FIRST_NODE = 4;

    private static final int INNER_NODES = Page.BYTES / 2 - 1;
    private static final int FIRST_SLOT = FIRST_NODE + INNER_NODES;
    private static final int SLOTS = Page.BYTES - Page.HEADER_BYTES - FIRST_SLOT;

    private FreeSpaceMap() {}

    public static byte category(int freeBytes) {
        return (byte) Math.min(255, freeBytes / BYTES_PER_CATEGORY);
    }

    public static byte[] read(MapFork map, int blocks) {
        byte[] categories = new byte[blocks];
        map.read((page, contents) -> {
            if (isLeaf(page)) {
                int count = slotsInUse(leafNumber(page), blocks);
                System.arraycopy(contents, FIRST_SLOT, categories, count == 0 ? 0 : leafNumber(page) * SLOTS, count);
            }
        });
        return categories;
    }

    /** Rebuilds the map for the first {@code blocks}; later ones get no free space. */
    public static void write(MapTarget map, byte[] categories, int blocks) {
        int used = blocks;
        while (used > 0 && categories[used - 1] == 0) {
            used--;
        }
        byte[] leaves = Arrays.copyOf(categories, used);
        byte[] middle = maxima(leaves);
        byte[] top = maxima(middle);
        map.write(used == 0 ? 0 : 1 + top.length + middle.length, (page, contents) -> {
            if (page == 0) {
                fill(contents, top, 0);
            } else if (isLeaf(page)) {
                fill(contents, leaves, leafNumber(page));
            } else {
                fill(contents, middle, (page - 1) / (SLOTS + 1));
            }
        });
    }

    /** An index's map only says which pages can be used again. */
    public static void writeForIndex(MapTarget map, BitSet reusable) {
        byte[] categories = new byte[reusable.length()];
        reusable.stream().forEach(block -> categories[block] = WHOLLY_FREE);
        write(map, categories, categories.length);
    }

    private static boolean isLeaf(int page) {
        return page > 0 && (page - 1) % (SLOTS + 1) != 0;
    }

    private static int leafNumber(int page) {
        return page - 2 - (page - 1) / (SLOTS + 1);
    }

    private static int slotsInUse(int number, int values) {
        return Math.clamp(values - (long) number * SLOTS, 0, SLOTS);
    }

    private static byte[] maxima(byte[] values) {
        byte[] maxima = new byte[Math.ceilDiv(values.length, SLOTS)];
        for (int i = 0; i < values.length; i++) {
            maxima[i / SLOTS] = max(maxima[i / SLOTS], values[i]);
        }
        return maxima;
    }

    private static void fill(byte[] contents, byte[] values, int number) {
        int count = slotsInUse(number, values.length);
        if (count == 0) {
            return;
        }
        System.arraycopy(values, number * SLOTS, contents, FIRST_SLOT, count);
        // Level by level, only the nodes above a slot in use.
        for (int first = INNER_NODES; first > 0; first /= 2, count = Math.ceilDiv(count, 2)) {
            for (int node = first; node < first + count; node++) {
                int parent = FIRST_NODE + (node - 1) / 2;
                contents[parent] = max(contents[parent], contents[FIRST_NODE + node]);
            }
        }
    }

    private static byte max(byte a, byte b) {
        return (byte) Math.max(a & 0xFF, b & 0xFF);
    }
}
