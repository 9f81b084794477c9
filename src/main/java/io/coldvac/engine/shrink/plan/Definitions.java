package io.coldvac.engine.shrink.plan;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.catalog.column.Column;
import io.coldvac.engine.catalog.column.Columns;
import io.coldvac.engine.catalog.column.IndexColumns;
import io.coldvac.engine.catalog.column.KeyOrder;
import io.coldvac.engine.catalog.column.KeyOrders;
import io.coldvac.engine.index.IndexShape;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a shrink needs from one database's catalogs about its tables and their indexes, all by OID. */
public final class Definitions {
    private final Map<Integer, List<Column>> columns;
    private final Map<Integer, List<KeyOrder>> keyOrders;

    /** Of the B-trees that have a column of variable length. */
    private final Map<Integer, IndexColumns> compressible;

    public Definitions(Cluster cluster, Database database, List<Table> tables) {
        List<Index> indexes =
                tables.stream().flatMap(table -> table.indexes().stream()).toList();
        columns = Columns.read(
                cluster,
                database,
                Stream.concat(tables.stream().map(Table::oid), indexes.stream().map(Index::oid))
                        .collect(Collectors.toSet()));
        keyOrders = KeyOrders.read(cluster, database, indexes);
        compressible = IndexColumns.read(
                cluster,
                database,
                indexes.stream()
                        .filter(index -> index.handler().equals("bthandler"))
                        .map(Index::oid)
                        .filter(oid -> columnsOf(oid).stream().anyMatch(column -> column.length() == Column.VARLENA))
                        .collect(Collectors.toSet()));
    }

    public List<Column> columnsOf(int relation) {
        return requireNonNull(columns.get(relation));
    }

    public boolean mayCompress(Index index) {
        return compressible.containsKey(index.oid());
    }

    public IndexShape shapeOf(Index index, CompressedColumns inHeap) {
        IndexColumns stored = compressible.get(index.oid());
        return IndexShape.of(index, columnsOf(index.oid()))
                .sortedBy(keyOrders.getOrDefault(index.oid(), List.of()))
                .compressing(stored == null ? 0 : inHeap.among(stored.sources()));
    }
}
