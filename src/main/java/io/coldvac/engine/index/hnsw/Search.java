package io.coldvac.engine.index.hnsw;

import java.util.Arrays;

/**
 * Chooses all of an element's links on one layer anew, as an insert would. The search for candidates starts at the
 * element's old neighbours, so it is short. One instance serves one thread.
 */
final class Search {
    /** Past this, the way out of a dead region is not worth seeking. */
    private static final int MOST_VISITS = 1 << 15;

    /** Choosing among more than the search's width lets an element in a tight cluster link out of it. */
    private static final int CANDIDATES_PER_WIDTH = 2;

    private static final long NOWHERE = Long.MAX_VALUE;

    private final Items items;
    private final Graph.Reader reader;
    private final int layer;
    private final int capacity;
    private final int width;
    private final int entry;
    private final int[] landmarks;
    private final Choice choice;
    private final Visited visited = new Visited();
    private final Nearest candidates = new Nearest();
    private final Nearest frontier = new Nearest();

    /** The nearest candidates, with their keys inverted so that the farthest comes first. */
    private final Nearest best = new Nearest();

    /** {@code landmarks} are live elements from all over the layer. */
    Search(Graph graph, Graph.Reader reader, int layer, int entry, int[] landmarks) {
        this.items = graph.items;
        this.reader = reader;
        this.layer = layer;
        this.capacity = graph.meta.capacity(layer);
        this.width = Math.max(graph.meta.efConstruction(), capacity);
        this.entry = entry;
        this.landmarks = landmarks;
        this.choice = new Choice(graph, reader, layer);
    }

    int[] linksOf(int item, int[] old) {
        Value value = reader.value(item);
        visited.clear();
        candidates.clear();
        frontier.clear();
        best.clear();
        visited.add(item);
        meet(value, old, true);
        long arrival = arrival(item, value);
        if (arrival != NOWHERE) {
            meet(value, new int[] {Nearest.item(arrival)}, true);
        }
        // These stay candidates however far they are, since they may be the only ways between parts of the graph.
        long[] bridges = candidates.sorted();
        search(value, true);
        if (candidates.size() < capacity) {
            frontier.clear();
            meet(value, landmarks, false);
            search(value, false);
        }
        long[] keys = new long[Math.min(candidates.size(), CANDIDATES_PER_WIDTH * width) + bridges.length];
        int count = 0;
        while (count < keys.length - bridges.length) {
            keys[count++] = candidates.removeFirst();
        }
        for (long bridge : bridges) {
            if (bridge > keys[count - 1]) {
                keys[count++] = bridge;
            }
        }
        return choice.among(Arrays.copyOf(keys, count));
    }

    /** The nearest other live element on the way that a greedy search for the value takes from the entry point. */
    private long arrival(int item, Value value) {
        long at = reader.key(value, entry);
        long live = entry == item ? NOWHERE : at;
        for (int on = items.level(entry); on >= layer; on--) {
            for (long from = NOWHERE; at < from; ) {
                from = at;
                for (int link : reader.links(Nearest.item(from)).on(on)) {
                    if (link != item && (items.isDead(link) || items.isLiveOn(link, on))) {
                        long key = reader.key(value, link);
                        at = Math.min(at, key);
                        live = items.isDead(link) ? live : Math.min(live, key);
                    }
                }
            }
        }
        return items.isLiveOn(entry, layer) ? live : NOWHERE;
    }

    /** Follows links from the nearest element on, while that may lead to a better candidate. */
    private void search(Value value, boolean throughDead) {
        int mostVisits = visited.size() + MOST_VISITS;
        while (frontier.size() > 0 && visited.size() < mostVisits && isAmongBest(frontier.first())) {
            meet(value, reader.links(Nearest.item(frontier.removeFirst())).on(layer), throughDead);
        }
    }

    private boolean isAmongBest(long key) {
        return best.size() < width || key <= ~best.first();
    }

    private void meet(Value value, int[] others, boolean throughDead) {
        int before = visited.size();
        for (int other : others) {
            if (items.isLiveOn(other, layer) || (throughDead && items.isDead(other))) {
                visited.add(other);
            }
        }
        for (long key : reader.keys(value, visited.after(before))) {
            boolean live = !items.isDead(Nearest.item(key));
            if (live) {
                candidates.add(key);
            }
            if (isAmongBest(key)) {
                frontier.add(key);
                if (live) {
                    best.add(~key);
                }
                if (best.size() > width) {
                    best.removeFirst();
                }
            }
        }
    }
}
