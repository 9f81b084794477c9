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
        visited.clear();
        visited.add(item);
        meet(old, capacity);
        int[] kept = visited.after(1);

        // A dead neighbour may have been the way to another part of the graph. One of its own stands in for it there,
        // and is a candidate however far it is.
        int[] standIns = meetThroughDead(old, 1);
        int[] others = meetThroughDead(old, capacity);
        if (standIns.length + others.length < LEAST_PER_LOSS * (old.length - kept.length)) {
            return null;
        }

        Value value = reader.value(item);
        int room = capacity - kept.length;
        long[] nearest = lowest(reader.keys(value, others), Math.min(others.length, CANDIDATES_PER_PLACE * room));
        long[] candidates = Arrays.copyOf(nearest, nearest.length + standIns.length);
        System.arraycopy(reader.keys(value, standIns), 0, candidates, nearest.length, standIns.length);
        Arrays.sort(candidates);
        // Half the room is left for links back.
        return choice.beside(reader.sortedKeys(value, kept), candidates, capacity - room / 2);
    }

    /** Up to {@code most} new ones from the list of each dead neighbour. */
    private int[] meetThroughDead(int[] neighbours, int most) {
        int before = visited.size();
        for (int neighbour : neighbours) {
            if (items.isDead(neighbour)) {
                meet(reader.links(neighbour).on(layer), most);
            }
        }
        return visited.after(before);
    }

    private void meet(int[] links, int most) {
        for (int i = 0, met = 0; i < links.length && met < most; i++) {
            if (items.isLiveOn(links[i], layer) && visited.add(links[i])) {
                met++;
            }
        }
    }

    private static long[] lowest(long[] keys, int count) {
        long[] lowest = new long[count];
        Arrays.fill(lowest, Long.MAX_VALUE);
        for (long key : keys) {
            int at = count - 1;
            if (key < lowest[at]) {
                for (; at > 0 && lowest[at - 1] > key; at--) {
                    lowest[at] = lowest[at - 1];
                }
                lowest[at] = key;
            }
        }
        return lowest;
    }
}
