package io.coldvac.engine.index.hnsw;

import java.util.Arrays;

/**
 * Chooses an element's links from candidates in the order of their {@link Nearest#key}s. First come those that are
 * nearer to it than to any link so far, since no other link leads their way. The nearest of the rest fill up.
 */
final class Choice {
    private static final long[] NO_KEYS = {};

    private final Graph.Reader reader;
    private final Distance distance;
    private final int[] links;
    private final Value[] values;
    private int count;

    Choice(Graph graph, Graph.Reader reader, int layer) {
        this.reader = reader;
        this.distance = graph.distance;
        links = new int[graph.meta.capacity(layer)];
        values = new Value[links.length];
    }

    int[] among(long[] candidates) {
        return beside(NO_KEYS, candidates, links.length);
    }

    /** All that are {@code kept} stay links. Filling up ends at {@code wanted} links. */
    int[] beside(long[] kept, long[] candidates, int wanted) {
        int[] passedOver = new int[candidates.length];
        int passed = 0;
        int nextKept = 0;
        count = 0;
        for (int i = 0; i < candidates.length && count + kept.length - nextKept < links.length; i++) {
            while (nextKept < kept.length && kept[nextKept] < candidates[i]) {
                take(Nearest.item(kept[nextKept++]));
            }
            int item = Nearest.item(candidates[i]);
            if (hasLinkWithin(Nearest.distance(candidates[i]), reader.value(item))) {
                passedOver[passed++] = item;
            } else {
                take(item);
            }
        }
        while (nextKept < kept.length) {
            links[count++] = Nearest.item(kept[nextKept++]);
        }
        for (int i = 0; i < passed && count < wanted; i++) {
            links[count++] = passedOver[i];
        }
        return Arrays.copyOf(links, count);
    }

    private void take(int item) {
        values[count] = reader.value(item);
        links[count++] = item;
    }

    private boolean hasLinkWithin(float limit, Value value) {
        for (int i = 0; i < count; i++) {
            if (distance.between(value, values[i]) <= limit) {
                return true;
            }
        }
        return false;
    }
}
