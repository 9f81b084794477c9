package io.coldvac.engine.index.hnsw;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets the elements in one range of the index link back, on one layer, to the repaired ones that link to them. Without
 * that, nothing would lead to an element that is nobody's near neighbour. The server does it link by link; here an
 * element chooses once among all that it is offered, and a page is written once.
 */
final class BackLinks {
    /** A hub can take few of the many links that it would be offered, so the rest are not kept. */
    private static final int OFFERS_PER_LINK = 4;

    private final int layer;
    private final int capacity;
    private final int first;

    /** For each item from {@link #first} on: how many offers it has, and then their sources. */
    private final int[] @Nullable [] offers;

    BackLinks(HnswMeta meta, int layer, int first, int end) {
        this.layer = layer;
        this.capacity = meta.capacity(layer);
        this.first = first;
        offers = new int[end - first][];
    }

    /** At most about this. Every other item is an element, one in m of them reaches layer 1, and lists grow by doubling. */
    static int bytesPerItem(HnswMeta meta, int layer) {
        return Integer.BYTES + (16 + 2 * Integer.BYTES * meta.capacity(layer)) / (layer == 0 ? 2 : 2 * meta.m());
    }

    /** Notes the links of a repaired element that lead into the range. */
    void offer(Graph.Change source) {
        for (int target : source.links()[layer]) {
            if (target >= first && target - first < offers.length) {
                add(target - first, source.item());
            }
        }
    }

    private void add(int slot, int source) {
        int[] list = Objects.requireNonNullElseGet(offers[slot], () -> new int[capacity]);
        if (list[0] < OFFERS_PER_LINK * capacity - 1) {
            if (++list[0] == list.length) {
                list = Arrays.copyOf(list, 2 * list.length);
            }
            list[list[0]] = source;
            offers[slot] = list;
        }
    }

    /** Adds a change for each of these items that takes an offer. */
    void answer(Graph.Reader reader, int from, int end, List<Graph.Change> changes) {
        for (int item = from; item < end; item++) {
            int[] list = offers[item - first];
            if (list != null) {
                Element element = reader.element(item);
                int[] links = choose(reader, element, list);
                if (!Arrays.stream(links).allMatch(link -> element.linksTo(link, layer))) {
                    changes.add(Graph.Change.of(item, element, layer, links));
                }
            }
        }
    }

    private int[] choose(Graph.Reader reader, Element element, int[] list) {
        int[] old = element.linksOn(layer);
        int[] all = Arrays.copyOf(old, old.length + list[0]);
        int count = old.length;
        for (int i = 1; i <= list[0]; i++) {
            if (!element.linksTo(list[i], layer)) {
                all[count++] = list[i];
            }
        }
        if (count == old.length) {
            return old;
        }
        long[] keys = new long[count];
        Arrays.setAll(keys, i -> Nearest.key(reader.distance(element.value(), all[i]), all[i]));
        Arrays.sort(keys);
        return reader.select(keys, capacity);
    }
}
