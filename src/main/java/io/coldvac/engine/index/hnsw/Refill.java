package io.coldvac.engine.index.hnsw;

import java.util.Arrays;

/**
 * Chooses new links on one layer for an element that links to dead ones. The search for candidates starts at the
 * element's old neighbours, so it is short. One instance serves one thread.
 */
final class Refill {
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
    private final Visited visited = new Visited();
    private final Nearest candidates = new Nearest();
    private final Nearest frontier = new Nearest();

    /** The nearest candidates, with their keys inverted so that the farthest comes first. */
    private final Nearest best = new Nearest();

    /** {@code landmarks} are live elements from all over the layer. */
    Refill(Graph graph, Graph.Reader reader, int layer, int entry, int[] landmarks) {
        this.items = graph.items;
        this.reader = reader;
        this.layer = layer;
        this.capacity = graph.meta.capacity(layer);
        this.width = Math.max(graph.meta.efConstruction(), capacity);
        this.entry = entry;
        this.landmarks = landmarks;
    }

    int[] linksOf(int item, Element element) {
        Value value = element.value();
        visited.clear();
        candidates.clear();
        frontier.clear();
        best.clear();
        visited.add(item);
        meet(value, element.linksOn(layer), true);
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
        return reader.select(Arrays.copyOf(keys, count), capacity);
    }

    /** The nearest other live element on the way that a greedy search for the value takes from the entry point. */
    private long arrival(int item, Value value) {
        long at = Nearest.key(reader.distance(value, entry), entry);
        long live = entry == item ? NOWHERE : at;
        for (int on = items.level(entry); on >= layer; on--) {
            for (long from = NOWHERE; at < from; ) {
                from = at;
                for (int link : reader.element(Nearest.item(from)).linksOn(on)) {
                    if (link != item && (items.isDead(link) || items.isLiveOn(link, on))) {
                        long key = Nearest.key(reader.distance(value, link), link);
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
            meet(value, reader.element(Nearest.item(frontier.removeFirst())).linksOn(layer), throughDead);
        }
    }

    private boolean isAmongBest(long key) {
        return best.size() < width || key <= ~best.first();
    }

    private void meet(Value value, int[] others, boolean throughDead) {
        for (int other : others) {
            boolean live = items.isLiveOn(other, layer);
            if ((live || (throughDead && items.isDead(other))) && visited.add(other)) {
                long key = Nearest.key(reader.distance(value, other), other);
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
}
