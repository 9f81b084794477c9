package io.coldvac.engine.index.hnsw;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Links elements from their own neighbours, once no link to a dead one is left. The server does that for every link.
 * Here it is done where a search would otherwise not find the way: to an element that few links lead to, back over a
 * new bridge, and on the upper layers.
 */
final class BackLinks {
    /** An offer in its list, with room to sort that. */
    static final int OFFER_BYTES = 48;

    private static final int TARGETS_PER_WRITE = 8192;

    /** Asks {@code target} to link to {@code source}: if {@code needed}, even though another link covers it. */
    record Offer(int target, int layer, int source, boolean needed) {}

    @SuppressWarnings("ArrayRecordComponent") // Answers are never compared.
    private record Answer(int[] old, Graph.Change change) {}

    private final Graph graph;
    private final InLinks inLinks;

    BackLinks(Graph graph, InLinks inLinks) {
        this.graph = graph;
        this.inLinks = inLinks;
    }

    /** Adds the offers of a live element. */
    void offer(Graph.Reader reader, int item, boolean repaired, boolean bridged, List<Offer> offers) {
        int lacking = inLinks.lacking(item);
        if (lacking <= 0 && !bridged && !(repaired && graph.items.level(item) > 0)) {
            return;
        }
        Element element = reader.element(item);
        int[] links = element.linksOn(0);
        if (lacking > 0) {
            Arrays.stream(byDistance(reader, element, links))
                    .mapToInt(Nearest::item)
                    .filter(link -> !reader.element(link).linksTo(item, 0))
                    .limit(lacking)
                    .forEach(link -> offers.add(new Offer(link, 0, item, true)));
        }
        if (bridged) {
            offers.add(new Offer(links[links.length - 1], 0, item, false));
        }
        for (int layer = 1; repaired && layer <= element.level(); layer++) {
            for (int link : element.linksOn(layer)) {
                offers.add(new Offer(link, layer, item, false));
            }
        }
    }

    private static long[] byDistance(Graph.Reader reader, Element element, int[] links) {
        long[] keys = new long[links.length];
        Arrays.setAll(keys, i -> Nearest.key(reader.distance(element.value(), links[i]), links[i]));
        Arrays.sort(keys);
        return keys;
    }

    /** Goes through the targets in the order of the file, so that a page is written once for all of them. */
    void settle(List<Offer> offers) {
        offers.sort(Comparator.comparingInt(Offer::target));
        int[] starts = IntStream.rangeClosed(0, offers.size())
                .filter(i -> i == 0
                        || i == offers.size()
                        || offers.get(i).target() != offers.get(i - 1).target())
                .toArray();
        for (int done = 0, targets = starts.length - 1; done < targets; done += TARGETS_PER_WRITE) {
            List<Answer> answers =
                    graph.inParts(done, Math.min(targets, done + TARGETS_PER_WRITE), (reader, first, end, results) -> {
                        for (int i = first; i < end; i++) {
                            answer(reader, offers.subList(starts[i], starts[i + 1]), results);
                        }
                    });
            List<Graph.Change> changes = new ArrayList<>();
            for (Answer answer : answers) {
                if (inLinks.tryReplace(answer.old(), answer.change().links()[0])) {
                    changes.add(answer.change());
                }
            }
            graph.write(changes);
        }
    }

    private void answer(Graph.Reader reader, List<Offer> offers, List<Answer> answers) {
        int item = offers.getFirst().target();
        Element element = reader.element(item);
        Element changed = new Element(
                element.value(), element.neighbourTid(), element.links().clone());
        for (Offer offer : offers) {
            if (!changed.linksTo(offer.source(), offer.layer())) {
                changed.links()[offer.layer()] = with(reader, changed, offer);
            }
        }
        if (!Arrays.deepEquals(element.links(), changed.links())) {
            answers.add(
                    new Answer(element.linksOn(0), new Graph.Change(item, element.neighbourTid(), changed.links())));
        }
    }

    /** The element's list after the offer. A full one gives up its farthest link that a nearer one covers. */
    private int[] with(Graph.Reader reader, Element element, Offer offer) {
        int[] links = element.linksOn(offer.layer());
        if (links.length < graph.meta.capacity(offer.layer())) {
            int[] longer = Arrays.copyOf(links, links.length + 1);
            longer[links.length] = offer.source();
            return longer;
        }
        float direct = reader.distance(element.value(), offer.source());
        if (!offer.needed() && reader.covers(links, links.length, offer.source(), direct)) {
            return links;
        }
        long[] keys = byDistance(reader, element, links);
        int[] sorted = Arrays.stream(keys).mapToInt(Nearest::item).toArray();
        for (int i = sorted.length - 1; i > 0; i--) {
            if ((offer.layer() > 0 || inLinks.lacking(sorted[i]) < 0)
                    && reader.covers(sorted, i, sorted[i], Nearest.distance(keys[i]))) {
                sorted[i] = offer.source();
                return sorted;
            }
        }
        return links;
    }
}
