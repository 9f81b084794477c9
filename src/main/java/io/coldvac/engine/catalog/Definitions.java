package io.coldvac.engine.catalog;

import io.coldvac.engine.relation.RelationFile;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a rewrite depends on beyond the files: the columns of some tables of one database, and its unique indexes. */
public record Definitions(Map<Integer, List<Column>> columnsByTable, Set<Integer> uniqueIndexes) {
    public static final Definitions UNKNOWN = new Definitions(Map.of(), Set.of());

    private static final int IS_UNIQUE = 12;

    /** A slice may lack pg_attribute, so its tables have no columns here. */
    public static Definitions read(Cluster cluster, Database database, Set<Integer> tables) {
        RelationFile pgIndex = cluster.catalog(database).catalog(CatalogFiles.PG_INDEX);
        Set<Integer> unique = cluster.files().read(scan -> {
            Map<Integer, Boolean> isUnique = scan.byOid(pgIndex, row -> row.bool(IS_UNIQUE));
            isUnique.values().removeAll(Set.of(false));
            return isUnique.keySet();
        });
        return new Definitions(cluster.slice().isPresent() ? Map.of() : Columns.read(cluster, database, tables), unique);
    }

    /** Empty if they are unknown. */
    public List<Column> columns(Table table) {
        return columnsByTable.getOrDefault(table.oid(), List.of());
    }
}
