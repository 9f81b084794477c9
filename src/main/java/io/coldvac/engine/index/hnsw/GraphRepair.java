package io.coldvac.engine.index.hnsw;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the dead elements out of all lists of live ones. It works through the index in waves: workers work out a wave's
 * new lists, and then these are written.
 */
final class GraphRepair {
    private static final int WAVE_ITEMS = 1 << 14;
    private static final int MOST_LANDMARKS = 4096;

    /** What became of one element. {@code links} are those of layer 0, of which a dead element has none. */
    @SuppressWarnings("ArrayRecordComponent") // Outcomes are never compared.
    private record Outcome(int[] old, int[] links, Graph.@Nullable Change change, boolean bridged) {}

    private final Graph graph;
    private final Items items;
    private final InLinks inLinks;
    private final BitSet repaired = new BitSet();
    private final BitSet bridged = new BitSet();
    private final Map<Integer, int[]> landmarks = new ConcurrentHashMap<>();

    private GraphRepair(Graph graph) {
        this.graph = graph;
        items = graph.items;
        inLinks = new InLinks(graph);
    }

    /** Offers of links back are collected until they take {@code offerBytes}. */
    static void run(Graph graph, long offerBytes) {
        GraphRepair repair = new GraphRepair(graph);
        repair.refill();
        repair.linkBack(offerBytes / BackLinks.OFFER_BYTES);
    }

    private int waveEnd(int first) {
        return first + Math.min(WAVE_ITEMS, items.count() - first);
    }

    private void refill() {
        for (int first = 0; first < items.count(); first = waveEnd(first)) {
            List<Graph.Change> changes = new ArrayList<>();
            for (Outcome outcome : graph.<Outcome>inParts(first, waveEnd(first), this::refillPart)) {
                inLinks.addOld(outcome.old());
                inLinks.addNew(outcome.links());
                Graph.Change change = outcome.change();
                if (change != null) {
                    changes.add(change);
                    repaired.set(change.item());
                    bridged.set(change.item(), outcome.bridged());
                }
            }
            graph.write(changes);
        }
    }

    private void refillPart(Graph.Reader reader, int first, int end, List<Outcome> outcomes) {
        Refill refill = new Refill(graph, reader, layer -> landmarks.computeIfAbsent(layer, this::spreadOver));
        for (int item = first; item < end; item++) {
            if (items.isDead(item)) {
                outcomes.add(new Outcome(reader.element(item).linksOn(0), new int[0], null, false));
            } else if (items.isLiveOn(item, 0)) {
                Element element = reader.element(item);
                int[][] links = new int[element.level() + 1][];
                for (int layer = element.level(); layer >= 0; layer--) {
                    links[layer] = refill.linksOf(item, element, layer);
                }
                Graph.Change change = Arrays.deepEquals(links, element.links())
                        ? null
                        : new Graph.Change(item, element.neighbourTid(), links);
                outcomes.add(new Outcome(element.linksOn(0), links[0], change, refill.bridged()));
            }
        }
    }

    /** The live elements of a layer, or an even sample of them. */
    private int[] spreadOver(int layer) {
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

    private void linkBack(long mostOffers) {
        BackLinks backLinks = new BackLinks(graph, inLinks);
        List<BackLinks.Offer> offers = new ArrayList<>();
        for (int first = 0; first < items.count(); first = waveEnd(first)) {
            offers.addAll(graph.<BackLinks.Offer>inParts(first, waveEnd(first), (reader, from, end, results) -> {
                for (int item = from; item < end; item++) {
                    if (items.isLiveOn(item, 0)) {
                        backLinks.offer(reader, item, repaired.get(item), bridged.get(item), results);
                    }
                }
            }));
            if (offers.size() >= mostOffers || waveEnd(first) == items.count()) {
                backLinks.settle(offers);
                offers.clear();
            }
        }
    }
}
