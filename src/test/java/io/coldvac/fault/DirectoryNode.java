package io.coldvac.fault;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/**
 * A directory. A new or removed name is durable only once the directory itself is synced, which is all that POSIX
 * promises. Its storage's lock guards it.
 */
final class DirectoryNode implements Node {
    /** Names that change together, as in a rename. An absent node is a removal. */
    private record Change(Map<String, Optional<Node>> entries) {
        void applyTo(SortedMap<String, Node> names) {
            entries.forEach(
                    (name, node) -> node.ifPresentOrElse(found -> names.put(name, found), () -> names.remove(name)));
        }
    }

    private final SortedMap<String, Node> visible = new TreeMap<>();
    private final List<Change> unsynced = new ArrayList<>();

    /** The names before the first unsynced change. */
    private final SortedMap<String, Node> durable = new TreeMap<>();

    SortedMap<String, Node> entries() {
        return Collections.unmodifiableSortedMap(visible);
    }

    void change(Map<String, Optional<Node>> entries) {
        if (unsynced.isEmpty()) {
            durable.putAll(visible);
        }
        Change change = new Change(entries);
        change.applyTo(visible);
        unsynced.add(change);
    }

    void sync() {
        unsynced.clear();
        durable.clear();
    }

    @Override
    public void syncAll() {
        sync();
        visible.values().forEach(Node::syncAll);
    }

    @Override
    public void cutPower(Loss loss, RandomGenerator random) {
        if (!unsynced.isEmpty()) {
            unsynced.stream().filter(_ -> loss.keeps(random)).forEach(change -> change.applyTo(durable));
            visible.clear();
            visible.putAll(durable);
            sync();
        }
        visible.values().forEach(node -> node.cutPower(loss, random));
    }

    @Override
    public DirectoryNode copy() {
        DirectoryNode copy = new DirectoryNode();
        copy.visible.putAll(visible);
        if (unsynced.isEmpty()) {
            copy.visible.replaceAll((_, node) -> node.copy());
            return copy;
        }
        IdentityHashMap<Node, Node> copies = new IdentityHashMap<>();
        UnaryOperator<Node> copyOnce = node -> copies.computeIfAbsent(node, Node::copy);
        copy.visible.replaceAll((_, node) -> copyOnce.apply(node));
        durable.forEach((name, node) -> copy.durable.put(name, copyOnce.apply(node)));
        for (Change change : unsynced) {
            Map<String, Optional<Node>> entries = new HashMap<>(change.entries());
            entries.replaceAll((_, node) -> node.map(copyOnce));
            copy.unsynced.add(new Change(entries));
        }
        return copy;
    }
}
