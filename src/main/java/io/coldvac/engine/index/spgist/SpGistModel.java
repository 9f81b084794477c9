package io.coldvac.engine.index.spgist;

import static io.coldvac.engine.index.spgist.SpGistPage.STUB_BYTES;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.KeySample.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Plays an SP-GiST build through in memory, to count its pages. The leaves under one node are a chain on one page. When
 * that page is full, a short chain moves and a long one is split. Inner tuples are only added up.
 */
final class SpGistModel<K> {
    static final int PAGE_ROOM = SpGistPage.SPECIAL - Page.HEADER_BYTES;

    private static final int POINTER_BYTES = 4;
    private static final int LONGEST_MOVED_CHAIN = 63;
    private static final int NODES_FOR_EQUAL_KEYS = 8;
    private static final int INNER_BYTES = 28;
    private static final double INNER_DENSITY = 0.8;

    /** A leaf that goes leaves a placeholder, which a later one takes over. */
    private static final class LeafPage {
        int free = PAGE_ROOM;
        int placeholders;
        int leaves;

        boolean fits(int bytes) {
            return cost(bytes) <= free;
        }

        void add(int bytes) {
            free -= cost(bytes);
            leaves++;
            placeholders = Math.max(0, placeholders - 1);
        }

        void remove(int bytes) {
            free += bytes - STUB_BYTES;
            placeholders++;
            leaves--;
        }

        void clearIfEmpty() {
            if (leaves == 0) {
                free = PAGE_ROOM;
                placeholders = 0;
            }
        }

        private int cost(int bytes) {
            return placeholders > 0 ? bytes - STUB_BYTES : bytes + POINTER_BYTES;
        }
    }

    /** Leads to a chain, until that is split and it gets a rule. */
    private final class Node {
        final int level;
        final List<Entry<K>> chain = new ArrayList<>();
        final Map<Integer, Node> children = new TreeMap<>();

        @Nullable
        LeafPage page;

        @Nullable
        ToIntFunction<K> rule;

        int childLevel;

        Node(int level) {
            this.level = level;
            childLevel = level + 1;
        }

        Node child(int number) {
            return children.computeIfAbsent(number, _ -> {
                innerBytes += branching.nodeBytes();
                return new Node(childLevel);
            });
        }

        int bytes(Entry<K> entry) {
            return branching.leafBytes(entry, level);
        }

        int bytes(List<Entry<K>> entries) {
            return entries.stream()
                    .mapToInt(entry -> bytes(entry) + POINTER_BYTES)
                    .sum();
        }

        void put(List<Entry<K>> entries, LeafPage target) {
            page = target;
            chain.addAll(entries);
            entries.forEach(entry -> target.add(bytes(entry)));
        }

        List<Entry<K>> takeFrom(LeafPage source) {
            List<Entry<K>> taken = new ArrayList<>(chain);
            chain.clear();
            taken.forEach(entry -> source.remove(bytes(entry)));
            return taken;
        }
    }

    private final Branching<K> branching;
    private final int reserve;
    private final Random chance = new Random(0);
    private final LeafPage rootPage = new LeafPage();
    private final Node root = new Node(0);

    /** PostgreSQL remembers one leaf page with room, and looks at no other. */
    private @Nullable LeafPage roomiest;

    private long leafPages;
    private long innerBytes;

    SpGistModel(Branching<K> branching, int fillfactor) {
        this.branching = branching;
        reserve = Page.BYTES * (100 - fillfactor) / 100;
        root.page = rootPage;
    }

    /** Without the metapage and the two roots. */
    double pages() {
        return leafPages == 0 ? 0 : leafPages + Math.ceil(innerBytes / INNER_DENSITY / PAGE_ROOM);
    }

    void insert(Entry<K> entry) {
        Node node = root;
        while (node.rule != null) {
            node = node.child(node.rule.applyAsInt(entry.key()));
        }
        int bytes = node.bytes(entry);
        LeafPage page = node.page != null ? node.page : pageFor(bytes + POINTER_BYTES, null);
        if (page.fits(bytes) || node.chain.isEmpty()) {
            node.put(List.of(entry), page);
        } else {
            boolean moves =
                    node != root && node.chain.size() <= LONGEST_MOVED_CHAIN && node.bytes(node.chain) < PAGE_ROOM / 2;
            List<Entry<K>> entries = node.takeFrom(page);
            entries.add(entry);
            if (moves) {
                LeafPage target = pageFor(node.bytes(entries), page);
                node.put(entries, target);
                remember(target);
            } else {
                spread(split(node, entries), page);
            }
        }
        remember(page);
    }

    /** Makes the node an inner tuple, and returns the new chains in the order of their nodes. */
    private List<Map.Entry<Node, List<Entry<K>>>> split(Node top, List<Entry<K>> entries) {
        List<K> keys = entries.stream().map(Entry::key).toList();
        Node node = top;
        SortedMap<Integer, List<Entry<K>>> groups = group(node, branching.split(keys, node.level), entries);
        while (groups.size() == 1 && branching.consumes(groups.firstKey())) {
            // A real inner tuple has these levels as its prefix.
            node = node.child(groups.firstKey());
            innerBytes -= branching.nodeBytes();
            groups = group(node, branching.split(keys, node.level), entries);
        }
        if (groups.size() == 1) {
            node = node.child(groups.firstKey());
            node.childLevel = node.level;
            groups = group(node, _ -> chance.nextInt(NODES_FOR_EQUAL_KEYS), entries);
        }
        innerBytes += INNER_BYTES;
        Node parent = node;
        return groups.entrySet().stream()
                .map(group -> Map.entry(parent.child(group.getKey()), group.getValue()))
                .toList();
    }

    private SortedMap<Integer, List<Entry<K>>> group(Node node, ToIntFunction<K> rule, List<Entry<K>> entries) {
        node.rule = rule;
        SortedMap<Integer, List<Entry<K>>> groups = new TreeMap<>();
        entries.forEach(entry -> groups.computeIfAbsent(rule.applyAsInt(entry.key()), _ -> new ArrayList<>())
                .add(entry));
        return groups;
    }

    /** Each chain stays on the old page if it fits, counting no placeholder as room. The others share one page. */
    private void spread(List<Map.Entry<Node, List<Entry<K>>>> chains, LeafPage old) {
        int room = old == rootPage ? 0 : old.free;
        int total = chains.stream()
                .mapToInt(chain -> chain.getKey().bytes(chain.getValue()))
                .sum();
        LeafPage other = total <= room ? old : pageFor(total, old);
        old.clearIfEmpty();
        for (Map.Entry<Node, List<Entry<K>>> chain : chains) {
            int bytes = chain.getKey().bytes(chain.getValue());
            boolean stays = bytes <= room;
            room -= stays ? bytes : 0;
            chain.getKey().put(chain.getValue(), stays ? old : other);
        }
        remember(other);
    }

    private LeafPage pageFor(int bytes, @Nullable LeafPage locked) {
        if (roomiest != null && roomiest != locked && roomiest.free >= Math.min(PAGE_ROOM, bytes + reserve)) {
            return roomiest;
        }
        leafPages++;
        return new LeafPage();
    }

    private void remember(LeafPage page) {
        if (page != rootPage && (roomiest == null || roomiest.free < page.free)) {
            roomiest = page;
        }
    }
}
