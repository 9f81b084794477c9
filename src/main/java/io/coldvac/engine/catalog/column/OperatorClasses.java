package io.coldvac.engine.catalog.column;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.DatabaseCatalog;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.SupportFunctions;
import io.coldvac.engine.catalog.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells operator classes apart by the C symbol of their first support function, since names can be anything. */
public final class OperatorClasses {
    private static final Set<String> HANDLERS = Set.of("gisthandler", "spghandler");

    private OperatorClasses() {}

    /** For the GiST and SP-GiST indexes with one key column on these tables of one database, by the index's OID. */
    public static Map<Integer, String> read(Cluster cluster, Database database, List<Table> tables) {
        Set<Integer> indexes = tables.stream()
                .flatMap(table -> table.indexes().stream())
                .filter(index -> HANDLERS.contains(index.handler()) && index.keyColumns() == 1)
                .map(Index::oid)
                .collect(Collectors.toSet());
        DatabaseCatalog catalog = cluster.catalog(database);
        return cluster.files().read(scan -> SupportFunctions.read(scan, catalog, cluster.files(), indexes));
    }
}
