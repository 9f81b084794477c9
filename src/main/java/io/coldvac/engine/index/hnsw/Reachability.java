package io.coldvac.engine.index.hnsw;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Makes layer 0 one piece, in which links lead from every live element to every other. Choosing links by distance does
 * not ensure that: a cluster may link only to itself, and by inner product a short vector is nobody's near neighbour.
 * No link may lead to a dead element any more.
 */
final class Reachability {
    private final Graph graph;
    private final Graph.Reader reader;
    private final Items items;
    private final int entry;
    private final int capacity;

    Reachability(Graph graph, int entry) {
        this.graph = graph;
        this.reader = graph.new Reader();
        this.items = graph.items;
        this.entry = entry;
        this.capacity = graph.meta.capacity(0);
    }

    void restore() {
        new WaysToEntry().open();
        new WaysFromEntry().open();
    }

    private int[] linksOf(int item) {
        return reader.links(item).on(0);
    }

    /** A full list gives up its last link, which {@link Choice} valued least. */
    private void addLink(int item, int target) {
        int[] old = linksOf(item);
        if (!Links.contains(old, target)) {
            setLink(item, Math.min(old.length, capacity - 1), target);
        }
    }

    private void setLink(int item, int position, int target) {
        Links old = reader.links(item);
        int[] links = Arrays.copyOf(old.on(0), Math.max(old.on(0).length, position + 1));
        links[position] = target;
        graph.change(item, old.with(0, links));
    }

    /**
     * Walks depth first from each element until it meets one that has a way to the entry point. As in Tarjan's search
     * for components, a walk that would first have to leave an element for good has found a closed part behind it.
     */
    private final class WaysToEntry {
        /** When each element was met, or the earliest of its walk that it is known to lead to. 0 if it was not met. */
        private final int[] times = new int[items.count()];

        private int[] path = new int[64];
        private int now;

        void open() {
            times[entry] = ++now;
            for (int item = 0; item < times.length; item++) {
                if (items.isLiveOn(item, 0) && times[item] == 0) {
                    walkFrom(item);
                    graph.writeIfCrowded();
                }
            }
        }

        /** Afterwards all that were met have a way, since they all lead to the element at which the walk ended. */
        private void walkFrom(int start) {
            int begin = now + 1;
            int depth = 0;
            enter(start, depth);
            while (true) {
                int item = path[depth];
                int next = Items.NONE;
                int earliest = times[item];
                for (int link : linksOf(item)) {
                    if (times[link] == 0) {
                        next = link;
                    } else {
                        earliest = Math.min(earliest, times[link]);
                    }
                }
                if (earliest < begin) {
                    return;
                } else if (next != Items.NONE) {
                    enter(next, ++depth);
                } else if (earliest < times[item]) {
                    times[item] = earliest;
                    depth--;
                } else {
                    addLink(item, entry);
                    return;
                }
            }
        }

        private void enter(int item, int depth) {
            if (depth == path.length) {
                path = Arrays.copyOf(path, 2 * depth);
            }
            path[depth] = item;
            times[item] = ++now;
        }
    }

    /** Gives each element that the entry point does not lead to a link from a host that it does lead to. */
    private final class WaysFromEntry {
        private final BitSet reached = new BitSet();

        /** In the place of a distance, each has the number of the sweep that will read it. */
        private final Nearest unread = new Nearest();

        /** Each serves once, or the few elements that everything links to would lose all their own links. */
        private final BitSet hosts = new BitSet();

        void open() {
            spreadFrom(entry);
            for (int item = 0, last = entry; item < items.count(); item++) {
                if (items.isLiveOn(item, 0) && !reached.get(item)) {
                    attach(item, hostOf(item, last));
                    spreadFrom(item);
                    last = item;
                    graph.writeIfCrowded();
                }
            }
        }

        /** Sweeps in the order of the file, which is quickest where the links do not fit in memory. */
        private void spreadFrom(int start) {
            reached.set(start);
            unread.add(Nearest.key(0, start));
            while (unread.size() > 0) {
                long key = unread.removeFirst();
                int item = Nearest.item(key);
                for (int link : linksOf(item)) {
                    if (!reached.get(link)) {
                        reached.set(link);
                        unread.add(Nearest.key(Nearest.distance(key) + (link < item ? 1 : 0), link));
                    }
                }
            }
        }

        private int hostOf(int item, int otherwise) {
            for (long key : reader.sortedKeys(reader.value(item), linksOf(item))) {
                if (reached.get(Nearest.item(key)) && !hosts.get(Nearest.item(key))) {
                    return Nearest.item(key);
                }
            }
            return otherwise;
        }

        /** If the host's list is full, one of its links goes through the element from now on, so no way is lost. */
        private void attach(int item, int host) {
            hosts.set(host);
            int[] links = linksOf(host);
            int position = Math.min(links.length, capacity - 1);
            if (position < links.length) {
                addLink(item, links[position]);
            }
            setLink(host, position, item);
        }
    }
}
