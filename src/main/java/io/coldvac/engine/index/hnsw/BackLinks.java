package io.coldvac.engine.index.hnsw;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets the elements in one range of the index link back, on one layer, to the repaired ones that link to them. Without
 * that, nothing would lead to an element that is nobody's near neighbour. The server does it link by link; here an
 * element chooses once among all that it is offered, and a page is written once.
 */
final class BackLinks {
    /** A hub can take few of the many links that it would be offered, so the rest are not kept. */
    private static final int OFFERS_PER_LINK = 4;

    private final Graph graph;
    private final BitSet searched;
    private final int layer;
    private final int capacity;
    private final int first;

    /** For each item from {@link #first} on: how many offers it has, and then their sources. */
    private final int[] @Nullable [] offers;

    BackLinks(Graph graph, int layer, int first, int end, BitSet searched) {
        this.graph = graph;
        this.searched = searched;
        this.layer = layer;
        this.capacity = graph.meta.capacity(layer);
        this.first = first;
        offers = new int[end - first][];
    }

    /** At most about this. Every other item is an element, one in m of them reaches layer 1, and lists grow by doubling. */
    static int bytesPerItem(HnswMeta meta, int layer) {
        return Integer.BYTES + (16 + 2 * Integer.BYTES * meta.capacity(layer)) / (layer == 0 ? 2 : 2 * meta.m());
    }

    /** Notes the links of a repaired element that lead into the range. */
    void offer(LayerRepair.Change source) {
        for (int target : source.links().on(layer)) {
            if (target >= first && target - first < offers.length) {
                add(target - first, source.item());
            }
        }
    }

    private void add(int slot, int source) {
        int[] list = offers[slot];
        if (list == null) {
            list = new int[capacity];
        }
        if (list[0] < OFFERS_PER_LINK * capacity - 1) {
            if (++list[0] == list.length) {
                list = Arrays.copyOf(list, 2 * list.length);
            }
            list[list[0]] = source;
            offers[slot] = list;
        }
    }

    /** Adds a change for each of these items that takes an offer. */
    void answer(Graph.Reader reader, int from, int end, List<LayerRepair.Change> changes) {
        Choice choice = new Choice(graph, reader, layer);
        for (int item = from; item < end; item++) {
            int[] list = offers[item - first];
            if (list != null) {
                Links old = reader.links(item);
                int[] links = choose(reader, choice, item, old.on(layer), list);
                if (!isWithin(links, old.on(layer))) {
                    changes.add(new LayerRepair.Change(item, old.with(layer, links), false));
                }
            }
        }
    }

    private static boolean isWithin(int[] links, int[] old) {
        for (int i = links.length - 1; i >= 0; i--) {
            if (!Links.contains(old, links[i])) {
                return false;
            }
        }
        return true;
    }

    /** Offers take the room that is left. Only an element that had to search may push an old link out. */
    private int[] choose(Graph.Reader reader, Choice choice, int item, int[] old, int[] list) {
        int[] all = Arrays.copyOf(old, old.length + list[0]);
        int count = old.length;
        boolean pushes = false;
        for (int i = 1; i <= list[0]; i++) {
            if (!Links.contains(old, list[i])) {
                all[count++] = list[i];
                pushes |= searched.get(list[i]);
            }
        }
        if (count > capacity && pushes) {
            return choice.among(reader.sortedKeys(reader.value(item), Arrays.copyOf(all, count)));
        }
        if (count > capacity && old.length < capacity) {
            long[] keys = reader.sortedKeys(reader.value(item), Arrays.copyOfRange(all, old.length, count));
            // The farthest is the likeliest to lead into another cluster.
            all[old.length] = Nearest.item(keys[keys.length - 1]);
            for (int i = old.length + 1; i < capacity; i++) {
                all[i] = Nearest.item(keys[i - old.length - 1]);
            }
        }
        return Arrays.copyOf(all, Math.min(count, capacity));
    }
}
