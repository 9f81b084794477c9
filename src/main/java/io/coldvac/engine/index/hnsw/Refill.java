package io.coldvac.engine.index.hnsw;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Mends an element's list on one layer without a search: it keeps the live links, and takes new ones from the dead
 * neighbours' own lists. One instance serves one thread.
 */
final class Refill {
    /** With fewer candidates than this for each lost link, there is too little to choose from. */
    private static final int LEAST_PER_LOSS = 2;

    /** The nearest so many for each free place go to the {@link Choice}. */
    private static final int CANDIDATES_PER_PLACE = 3;

    private final Items items;
    private final Graph.Reader reader;
    private final int layer;
    private final int capacity;
    private final Choice choice;
    private final Visited visited = new Visited();

    Refill(Graph graph, Graph.Reader reader, int layer) {
        this.items = graph.items;
        this.reader = reader;
        this.layer = layer;
        this.capacity = graph.meta.capacity(layer);
        this.choice = new Choice(graph, reader, layer);
    }

    /** Null if too little is left round the element. */
    int @Nullable [] linksOf(int item, int[] old) {
        int[] kept = new int[old.length];
        int keptCount = 0;
        visited.clear();
        visited.add(item);
        for (int link : old) {
            if (items.isLiveOn(link, layer) && visited.add(link)) {
                kept[keptCount++] = link;
            }
        }
        int lost = old.length - keptCount;

        // A dead neighbour may have been the way to another part of the graph. One of its own stands in for it there,
        // and is a candidate however far it is.
        int firstStandIn = visited.size();
        meetThroughDead(old, 1);
        int firstOther = visited.size();
        meetThroughDead(old, capacity);
        if (visited.size() - firstStandIn < LEAST_PER_LOSS * lost) {
            return null;
        }

        Value value = reader.value(item);
        int room = capacity - keptCount;
        long[] nearest = new long[CANDIDATES_PER_PLACE * room];
        Arrays.fill(nearest, Long.MAX_VALUE);
        keepNearest(nearest, value, firstOther);
        int count = Math.min(nearest.length, visited.size() - firstOther);
        long[] candidates = Arrays.copyOf(nearest, count + firstOther - firstStandIn);
        for (int i = firstStandIn; i < firstOther; i++) {
            candidates[count++] = reader.key(value, visited.get(i));
        }
        Arrays.sort(candidates);
        // Half the room is left for links back.
        return choice.beside(reader.sortedKeys(value, Arrays.copyOf(kept, keptCount)), candidates, capacity - room / 2);
    }

    private void meetThroughDead(int[] neighbours, int most) {
        for (int neighbour : neighbours) {
            if (items.isDead(neighbour)) {
                meet(neighbour, most);
            }
        }
    }

    /** Adds up to {@code most} live elements from another's list. */
    private void meet(int other, int most) {
        int[] links = reader.links(other).on(layer);
        for (int i = 0, met = 0; i < links.length && met < most; i++) {
            if (items.isLiveOn(links[i], layer) && visited.add(links[i])) {
                met++;
            }
        }
    }

    /** Sorts the elements that were met, from the {@code first} on, into the keys. The farthest drop out. */
    private void keepNearest(long[] keys, Value value, int first) {
        for (int i = first; i < visited.size(); i++) {
            long key = reader.key(value, visited.get(i));
            int at = keys.length - 1;
            if (key < keys[at]) {
                for (; at > 0 && keys[at - 1] > key; at--) {
                    keys[at] = keys[at - 1];
                }
                keys[at] = key;
            }
        }
    }
}
