package io.coldvac.engine.index.hnsw;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Takes the dead elements out of the live ones' lists on one layer. It goes through the index in waves: workers work out
 * a wave's new lists, and then these are written.
 */
final class LayerRepair {
    private static final int WAVE_ITEMS = 1 << 14;
    private static final int MOST_LANDMARKS = 4096;

    private final Graph graph;
    private final Items items;
    private final int layer;
    private final int entry;
    private final int[] landmarks;
    private final BitSet repaired = new BitSet();

    /** {@code entry} is the live element at which searches will start. The layers above have been repaired. */
    LayerRepair(Graph graph, int layer, int entry) {
        this.graph = graph;
        this.items = graph.items;
        this.layer = layer;
        this.entry = entry;
        landmarks = spreadOver(items, layer);
    }

    /** The live elements of a layer, or an even sample of them. */
    private static int[] spreadOver(Items items, int layer) {
        long live = items.all().filter(item -> items.isLiveOn(item, layer)).count();
        long step = Math.ceilDiv(live, MOST_LANDMARKS);
        IntStream.Builder sample = IntStream.builder();
        for (int item = 0, seen = 0; item < items.count(); item++) {
            if (items.isLiveOn(item, layer) && seen++ % step == 0) {
                sample.add(item);
            }
        }
        return sample.build().toArray();
    }

    /** If the offers of links back would take more than {@code offerBytes}, they are collected range by range. */
    void run(long offerBytes) {
        int count = items.count();
        inWaves(0, count, this::refill, changes -> {
            changes.forEach(change -> repaired.set(change.item()));
            graph.write(changes);
        });
        int range = Math.clamp(offerBytes / BackLinks.bytesPerItem(graph.meta, layer), WAVE_ITEMS, Integer.MAX_VALUE);
        for (int first = 0, end; first < count && !repaired.isEmpty(); first = end) {
            end = first + Math.min(range, count - first);
            BackLinks backLinks = new BackLinks(graph.meta, layer, first, end);
            inWaves(0, count, this::readRepaired, sources -> sources.forEach(backLinks::offer));
            inWaves(first, end, backLinks::answer, graph::write);
        }
    }

    private void inWaves(int first, int end, Graph.Part part, Consumer<List<Graph.Change>> afterWave) {
        for (int from = first, to; from < end; from = to) {
            to = from + Math.min(WAVE_ITEMS, end - from);
            afterWave.accept(graph.inParts(from, to, part));
        }
    }

    private void refill(Graph.Reader reader, int first, int end, List<Graph.Change> changes) {
        Refill refill = new Refill(graph, reader, layer, entry, landmarks);
        for (int item = first; item < end; item++) {
            if (items.isLiveOn(item, layer)) {
                Element element = reader.element(item);
                if (!Arrays.stream(element.linksOn(layer)).allMatch(link -> items.isLiveOn(link, layer))) {
                    changes.add(Graph.Change.of(item, element, layer, refill.linksOf(item, element)));
                }
            }
        }
    }

    private void readRepaired(Graph.Reader reader, int first, int end, List<Graph.Change> changes) {
        for (int item = first; item < end; item++) {
            if (repaired.get(item)) {
                Element element = reader.element(item);
                changes.add(new Graph.Change(item, element.neighbourTid(), element.links()));
            }
        }
    }
}
