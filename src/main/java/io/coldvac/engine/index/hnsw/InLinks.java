package io.coldvac.engine.index.hnsw;

import java.util.Arrays;

/** How many links on layer 0 led to each element before the repair, and how many do now. Counts stop at 127. */
final class InLinks {
    private final byte[] before;
    private final byte[] now;
    private final int enough;

    InLinks(Graph graph) {
        before = new byte[graph.items.count()];
        now = new byte[graph.items.count()];
        enough = graph.meta.m() / 2;
    }

    void addOld(int[] links) {
        add(before, links, 1);
    }

    void addNew(int[] links) {
        add(now, links, 1);
    }

    /** Counts a change of a list, unless that would take an element's last link. Returns whether it did. */
    boolean tryReplace(int[] old, int[] links) {
        add(now, links, 1);
        add(now, old, -1);
        boolean strands = Arrays.stream(old).anyMatch(item -> now[item] == 0);
        if (strands) {
            add(now, old, 1);
            add(now, links, -1);
        }
        return !strands;
    }

    private static void add(byte[] counts, int[] links, int step) {
        for (int link : links) {
            if (counts[link] < Byte.MAX_VALUE) {
                counts[link] = (byte) (counts[link] + step);
            }
        }
    }

    /**
     * How many more links an element needs to be found reliably; negative if it can spare some. None needs more than it
     * had: by inner product, most elements are rightly nobody's neighbour.
     */
    int lacking(int item) {
        return Math.min(enough, before[item]) - now[item];
    }
}
