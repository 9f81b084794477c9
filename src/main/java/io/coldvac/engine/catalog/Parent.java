package io.coldvac.engine.catalog;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table that has partitions or inheritance children.
 *
 * @param descendants the OIDs of all below it, at any depth
 * @param heaps those of them that a job can vacuum
 * @param reachesForeignTable whether reading it would read a foreign table
 */
public record Parent(
        int oid,
        String schema,
        String name,
        boolean partitioned,
        Set<Integer> descendants,
        Set<Integer> heaps,
        boolean reachesForeignTable) {

    public static List<Parent> allIn(Cluster cluster, Database database) {
        DatabaseCatalog catalog = cluster.catalog(database);
        return catalog.relations().stream()
                .filter(row -> (row.kind() == 'p' || row.kind() == 'r') && !row.isTemporary())
                .filter(row -> !catalog.children(row).isEmpty())
                .map(row -> of(catalog, row))
                .toList();
    }

    private static Parent of(DatabaseCatalog catalog, ClassRow parent) {
        Set<Integer> descendants = new HashSet<>();
        List<ClassRow> rows = new ArrayList<>();
        Deque<ClassRow> pending = new ArrayDeque<>(catalog.children(parent));
        for (ClassRow row = pending.poll(); row != null; row = pending.poll()) {
            if (descendants.add(row.oid())) {
                rows.add(row);
                pending.addAll(catalog.children(row));
            }
        }
        return new Parent(
                parent.oid(),
                catalog.schema(parent),
                parent.name(),
                parent.kind() == 'p',
                descendants,
                rows.stream()
                        .filter(row -> row.holdsRows()
                                && !row.isTemporary()
                                && catalog.method(row).isHeap())
                        .map(ClassRow::oid)
                        .collect(Collectors.toSet()),
                rows.stream().anyMatch(row -> row.kind() == 'f'));
    }
}
