package io.coldvac.engine.index.hnsw;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Takes the dead elements out of the live ones' lists on one layer. It goes through the index in waves: workers work out
 * a wave's new lists, and then the graph takes these.
 */
final class LayerRepair {
    /** An element's new list, and whether it took a {@link Search}. */
    @SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
    record Change(int item, Links links, boolean searched) {}

    @FunctionalInterface
    private interface Wave {
        List<Change> run(int first, int end);
    }

    private static final int REGIONS = 32;
    private static final int WAVE_ITEMS = 1 << 14;
    private static final int ONE_SEARCH_IN = 13;
    private static final int MOST_LANDMARKS = 4096;

    private final Graph graph;
    private final Items items;
    private final int layer;
    private final int entry;
    private final int[] landmarks;
    private final int[] centres;
    private final BitSet repaired = new BitSet();
    private final BitSet searched = new BitSet();

    /** {@code entry} is the live element at which searches will start. The layers above have been repaired. */
    LayerRepair(Graph graph, int layer, int entry) {
        this.graph = graph;
        this.items = graph.items;
        this.layer = layer;
        this.entry = entry;
        landmarks = spreadOver(items, layer, MOST_LANDMARKS);
        centres = spreadOver(items, layer, REGIONS);
    }

    /** The live elements of a layer, or an even sample of them. */
    private static int[] spreadOver(Items items, int layer, int most) {
        long live = items.all().filter(item -> items.isLiveOn(item, layer)).count();
        long step = Math.ceilDiv(live, most);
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
        inWaves(0, count, this::refillWave, change -> {
            repaired.set(change.item());
            searched.set(change.item(), change.searched());
            apply(change);
        });
        int range = Math.clamp(offerBytes / BackLinks.bytesPerItem(graph.meta, layer), WAVE_ITEMS, Integer.MAX_VALUE);
        for (int first = 0, end; first < count && !repaired.isEmpty(); first = end) {
            end = first + Math.min(range, count - first);
            BackLinks backLinks = new BackLinks(graph, layer, first, end, searched);
            inWaves(0, count, (from, to) -> graph.inParts(from, to, this::readRepaired), backLinks::offer);
            inWaves(first, end, (from, to) -> graph.inParts(from, to, backLinks::answer), this::apply);
        }
    }

    private void apply(Change change) {
        graph.change(change.item(), change.links());
    }

    private void inWaves(int first, int end, Wave wave, Consumer<Change> afterWave) {
        for (int from = first, to; from < end; from = to) {
            to = from + Math.min(WAVE_ITEMS, end - from);
            wave.run(from, to).forEach(afterWave);
            graph.writeIfCrowded();
        }
    }

    /** Elements of one region read the same values, so they are taken together, while those are in the caches. */
    private List<Change> refillWave(int first, int end) {
        long[] order = graph.inParts(first, end, this::findDamaged).stream()
                .mapToLong(Long::longValue)
                .sorted()
                .toArray();
        return graph.inParts(
                0,
                order.length,
                (reader, from, to, changes) -> refill(reader, Arrays.copyOfRange(order, from, to), changes));
    }

    /** Gives the centre of each one's region in the high half, and its own number in the low one. */
    private void findDamaged(Graph.Reader reader, int first, int end, List<Long> found) {
        for (int item = first; item < end; item++) {
            if (items.isLiveOn(item, layer) && !areLive(reader.links(item).on(layer))) {
                long nearest = Long.MAX_VALUE;
                for (long key : reader.keys(reader.value(item), centres)) {
                    nearest = Math.min(nearest, key);
                }
                found.add((long) Nearest.item(nearest) << Integer.SIZE | item);
            }
        }
    }

    private void refill(Graph.Reader reader, long[] damaged, List<Change> changes) {
        Refill refill = new Refill(graph, reader, layer);
        Search search = new Search(graph, reader, layer, entry, landmarks);
        for (long found : damaged) {
            int item = (int) found;
            Links old = reader.links(item);
            int[] near = mustSearch(old.on(layer)) ? null : refill.linksOf(item, old.on(layer));
            int[] links = near != null ? near : search.linksOf(item, old.on(layer));
            changes.add(new Change(item, old.with(layer, links), near == null));
        }
    }

    /**
     * The layers above 0 have few elements, and lead every query to its part of the graph. On layer 0 a sample searches,
     * another in each job. That finds the clusters which queries miss, and keeps links from ageing over many jobs.
     */
    private boolean mustSearch(int[] links) {
        return layer > 0 || Arrays.hashCode(links) % ONE_SEARCH_IN == 0;
    }

    private boolean areLive(int[] links) {
        for (int link : links) {
            if (!items.isLiveOn(link, layer)) {
                return false;
            }
        }
        return true;
    }

    private void readRepaired(Graph.Reader reader, int first, int end, List<Change> changes) {
        for (int item = first; item < end; item++) {
            if (repaired.get(item)) {
                changes.add(new Change(item, reader.links(item), searched.get(item)));
            }
        }
    }
}
