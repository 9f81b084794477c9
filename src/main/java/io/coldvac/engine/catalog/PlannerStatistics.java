package io.coldvac.engine.catalog;

import io.coldvac.engine.relation.RelationFile;
import java.util.HashSet;
import java.util.Set;

/** The catalogs in which ANALYZE keeps what it finds. */
public final class PlannerStatistics {
    public static final int PG_STATISTIC = 2619;
    public static final int PG_STATISTIC_EXT_DATA = 3429;

    private PlannerStatistics() {}

    /** The OIDs of the relations that have statistics. A slice lacks the catalog that says so. */
    public static Set<Integer> relationsIn(Cluster cluster, Database database) {
        RelationFile statistics = cluster.catalog(database).catalog(PG_STATISTIC);
        Set<Integer> relations = new HashSet<>();
        return cluster.files().read(scan -> {
            scan.forEachRow(statistics, row -> relations.add(row.i32(0)));
            return relations;
        });
    }

    /** Whether ANALYZE leaves new rows in this table. Those of pg_class are of parents that have lost their children. */
    public static boolean areWrittenTo(Table table) {
        int oid = table.isToast() ? table.ownerOid() : table.oid();
        return oid == PG_STATISTIC || oid == PG_STATISTIC_EXT_DATA || oid == CatalogFiles.PG_CLASS;
    }
}
