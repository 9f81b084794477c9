package io.coldvac.engine.index.gist;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Box;
import io.coldvac.engine.index.support.KeySample.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Plays a GiST build through in memory, to count its pages. */
final class GistModel {
    static final int PAGE_ROOM = Page.BYTES - Page.HEADER_BYTES - 16;

    /** From PostgreSQL 15 on, a sorted build fills this many pages and then splits their entries anew. */
    private static final int SORTED_BATCH_PAGES = 4;

    /** An entry of a leaf, or a page with the entry that leads to it. */
    private static final class Node {
        Box box;
        final int entryBytes;
        final List<Node> children;
        int usedBytes;

        Node(Entry<Box> entry) {
            box = entry.key();
            entryBytes = entry.bytes() + Integer.BYTES;
            children = List.of();
        }

        Node(List<Node> children) {
            this.children = children;
            box = children.stream().map(child -> child.box).reduce(Box::union).orElseThrow();
            entryBytes = children.getFirst().entryBytes;
            usedBytes = children.stream().mapToInt(child -> child.entryBytes).sum();
        }

        boolean isLeaf() {
            return children.getFirst().children.isEmpty();
        }

        long pages() {
            return 1 + (isLeaf() ? 0 : children.stream().mapToLong(Node::pages).sum());
        }
    }

    private final int axes;
    private final int room;
    private final Random ties = new Random(0);

    /** {@code room} is what the fillfactor leaves of a page. */
    GistModel(int axes, int room) {
        this.axes = axes;
        this.room = room;
    }

    long pagesAfterInserting(List<Entry<Box>> entries) {
        Node root = new Node(new ArrayList<>(List.of(new Node(entries.getFirst()))));
        for (Entry<Box> entry : entries.subList(1, entries.size())) {
            List<Node> parts = insert(root, new Node(entry));
            root = parts.size() == 1 ? parts.getFirst() : new Node(new ArrayList<>(parts));
        }
        return root.pages();
    }

    /** Returns the pages that take this one's place. */
    private List<Node> insert(Node page, Node entry) {
        page.box = page.box.union(entry.box);
        List<Node> added = List.of(entry);
        if (!page.isLeaf()) {
            int chosen = choose(page.children, entry.box);
            List<Node> parts = insert(page.children.get(chosen), entry);
            page.children.set(chosen, parts.getFirst());
            added = parts.subList(1, parts.size());
        }
        for (Node node : added) {
            page.children.add(node);
            page.usedBytes += node.entryBytes;
        }
        return page.usedBytes > room && page.children.size() > 2 ? split(page) : List.of(page);
    }

    /** The child that grows least. Among equals PostgreSQL tosses a coin for each in turn. */
    private int choose(List<Node> children, Box box) {
        int best = 0;
        float least = Float.POSITIVE_INFINITY;
        boolean settled = false;
        for (int i = 0; i < children.size() && !(settled && least == 0); i++) {
            float growth = (float) children.get(i).box.growth(box);
            if (growth < least || (growth == least && !settled)) {
                best = i;
                least = growth;
                settled = ties.nextBoolean();
            }
        }
        return best;
    }

    private List<Node> split(Node page) {
        return DoubleSortingSplit.halves(page.children, child -> child.box, axes).stream()
                .flatMap(half -> fit(new Node(half)).stream())
                .toList();
    }

    private List<Node> fit(Node page) {
        return page.usedBytes > PAGE_ROOM && page.children.size() > 1 ? split(page) : List.of(page);
    }

    /** @param resplits whether the build splits batches of pages, and then ignores the fillfactor */
    long pagesAfterSorting(List<Entry<Box>> entries, Comparator<Box> order, boolean resplits) {
        List<Node> level = entries.stream()
                .sorted(Comparator.comparing(Entry::key, order))
                .map(Node::new)
                .toList();
        long pages = 0;
        do {
            int perPage = Math.max(2, (resplits ? PAGE_ROOM : room) / level.getFirst().entryBytes);
            int batch = resplits ? perPage * SORTED_BATCH_PAGES : perPage;
            List<Node> above = new ArrayList<>();
            for (int from = 0; from < level.size(); from += batch) {
                Node all = new Node(level.subList(from, Math.min(level.size(), from + batch)));
                above.addAll(all.children.size() > perPage ? split(all) : List.of(all));
            }
            pages += above.size();
            if (above.size() == level.size()) {
                break;
            }
            level = above;
        } while (level.size() > 1);
        return pages;
    }
}
