package io.coldvac.engine.index.hnsw;

import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Replaces the links from one element to dead ones. The candidates are what the dead ones link to. Only an element that
 * has lost most of its links, or finds few candidates, searches on from there. One instance serves one thread.
 */
final class Refill {
    /** Past this, the way out of a dead region is not worth seeking. */
    private static final int MOST_VISITS = 1 << 15;

    private final Graph graph;
    private final Items items;
    private final Graph.Reader reader;
    private final IntFunction<int[]> landmarks;
    private final Visited visited = new Visited();
    private final Nearest candidates = new Nearest();
    private final Nearest frontier = new Nearest();

    /** For each dead neighbour, the nearest candidate that it was the first to lead to. */
    private final Nearest heirs = new Nearest();

    /** The nearest candidates, one for each hole, with their keys inverted so that the farthest comes first. */
    private final Nearest best = new Nearest();

    private int layer;
    private int holes;
    private boolean bridged;

    /** {@code landmarks} gives live elements from all over a layer. */
    Refill(Graph graph, Graph.Reader reader, IntFunction<int[]> landmarks) {
        this.graph = graph;
        this.items = graph.items;
        this.reader = reader;
        this.landmarks = landmarks;
    }

    /** Whether the list that was last made ends with a new link that leads out of the element's surroundings. */
    boolean bridged() {
        return bridged;
    }

    /** The element's new links on a layer, or the same array if all are live. */
    int[] linksOf(int item, Element element, int onLayer) {
        layer = onLayer;
        bridged = false;
        int[] old = element.linksOn(layer);
        int[] links = new int[graph.meta.capacity(layer)];
        int kept = 0;
        for (int link : old) {
            if (items.isLiveOn(link, layer)) {
                links[kept++] = link;
            }
        }
        if (kept == old.length) {
            return old;
        }
        holes = links.length - kept;
        gather(item, element.value(), old);
        if (holes > kept || candidates.size() < 2 * holes) {
            searchOn(item, element.value(), old);
        }
        return choose(links, kept);
    }

    private void begin(int item, int[] old) {
        visited.clear();
        candidates.clear();
        frontier.clear();
        best.clear();
        visited.add(item);
        for (int link : old) {
            visited.add(link);
        }
    }

    private void gather(int item, Value value, int[] old) {
        begin(item, old);
        heirs.clear();
        for (int link : old) {
            if (items.isDead(link)) {
                long heir = Long.MAX_VALUE;
                for (int next : reader.element(link).linksOn(layer)) {
                    if (items.isLiveOn(next, layer) && visited.add(next)) {
                        long key = Nearest.key(reader.distance(value, next), next);
                        candidates.add(key);
                        heir = Math.min(heir, key);
                    }
                }
                if (heir != Long.MAX_VALUE) {
                    heirs.add(heir);
                }
            }
        }
    }

    private void searchOn(int item, Value value, int[] old) {
        begin(item, old);
        for (int link : old) {
            if (items.isDead(link) || items.isLiveOn(link, layer)) {
                frontier.add(Nearest.key(reader.distance(value, link), link));
            }
        }
        search(value, true, MOST_VISITS);
        if (candidates.size() < holes) {
            frontier.clear();
            meet(value, landmarks.apply(layer), false);
            search(value, false, visited.size() + MOST_VISITS);
        }
    }

    /** Follows links from the nearest element on, while that may lead to a better candidate. */
    private void search(Value value, boolean throughDead, int mostVisits) {
        while (frontier.size() > 0 && visited.size() < mostVisits && isAmongBest(frontier.first())) {
            meet(value, reader.element(Nearest.item(frontier.removeFirst())).linksOn(layer), throughDead);
        }
    }

    private boolean isAmongBest(long key) {
        return best.size() < holes || key <= ~best.first();
    }

    private void meet(Value value, int[] others, boolean throughDead) {
        for (int other : others) {
            boolean live = items.isLiveOn(other, layer);
            if ((live || (throughDead && items.isDead(other))) && visited.add(other)) {
                long key = Nearest.key(reader.distance(value, other), other);
                if (isAmongBest(key)) {
                    frontier.add(key);
                }
                if (live) {
                    candidates.add(key);
                    best.add(~key);
                    if (best.size() > holes) {
                        best.removeFirst();
                    }
                }
            }
        }
    }

    /**
     * Far heirs come first, since their forebears may have been the only ways to other parts of the graph. Then come
     * near candidates in directions that no link covers yet, and last the nearest of the rest.
     */
    private int[] choose(int[] links, int kept) {
        long[] near = new long[Math.min(candidates.size(), Math.max(graph.meta.efConstruction(), links.length))];
        Arrays.setAll(near, _ -> candidates.removeFirst());
        int count = kept;
        while (heirs.size() > 0 && count < links.length) {
            long heir = heirs.removeFirst();
            if (near.length > 0 && heir > near[near.length - 1] && !isCovered(links, count, heir)) {
                links[count++] = Nearest.item(heir);
            }
        }
        int farthest = count - 1;
        int passedOver = 0;
        for (int i = 0; i < near.length && count < links.length; i++) {
            if (isCovered(links, count, near[i])) {
                near[passedOver++] = near[i];
            } else {
                links[count++] = Nearest.item(near[i]);
            }
        }
        for (int i = 0; i < passedOver && count < links.length; i++) {
            links[count++] = Nearest.item(near[i]);
        }
        bridged = farthest >= kept;
        if (bridged) {
            int bridge = links[farthest];
            links[farthest] = links[count - 1];
            links[count - 1] = bridge;
        }
        return Arrays.copyOf(links, count);
    }

    private boolean isCovered(int[] links, int count, long key) {
        return reader.covers(links, count, Nearest.item(key), Nearest.distance(key));
    }
}
