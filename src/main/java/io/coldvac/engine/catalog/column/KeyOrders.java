package io.coldvac.engine.catalog.column;

import io.coldvac.engine.catalog.CatalogFiles;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.DatabaseCatalog;
import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.row.CatalogScan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds how B-tree and GIN indexes sort their keys. That is by the first support function of a column's operator class
 * or, if GIN has none, by the default order of the key's type. Only built-in functions and types are known, by their
 * fixed OIDs.
 */
public final class KeyOrders {
    private static final int PG_ATTRIBUTE = 1249;

    /** The numbers of the support functions. Only a B-tree's fourth can be one of the two that follow. */
    private static final int COMPARE = 1;

    private static final int EQUAL_IMAGE = 4;
    private static final int IMAGE_IF_DETERMINISTIC = 5050;
    private static final int IMAGE_ALWAYS = 5051;
    private static final int TEXT_COMPARE = 360;

    /** A type, the function that compares its values by default, and the order that this gives. */
    private record Known(int type, int compare, KeyOrder order) {}

    private static final List<Known> KNOWN = List.of(
            new Known(21, 350, KeyOrder.INTEGER), // int2
            new Known(23, 351, KeyOrder.INTEGER), // int4
            new Known(20, 842, KeyOrder.INTEGER), // int8
            new Known(790, 377, KeyOrder.INTEGER), // money
            new Known(1082, 1092, KeyOrder.INTEGER), // date
            new Known(1083, 1107, KeyOrder.INTEGER), // time
            new Known(1114, 2045, KeyOrder.INTEGER), // timestamp
            new Known(1184, 1314, KeyOrder.INTEGER), // timestamptz
            new Known(16, 1693, KeyOrder.UNSIGNED), // bool
            new Known(18, 358, KeyOrder.UNSIGNED), // "char"
            new Known(26, 356, KeyOrder.UNSIGNED), // oid
            new Known(700, 354, KeyOrder.FLOAT), // float4
            new Known(701, 355, KeyOrder.FLOAT), // float8
            new Known(1700, 1769, KeyOrder.NUMERIC),
            new Known(1186, 1315, KeyOrder.INTERVAL),
            new Known(17, 1954, KeyOrder.BYTES), // bytea
            new Known(829, 836, KeyOrder.BYTES), // macaddr
            new Known(2950, 2960, KeyOrder.BYTES), // uuid
            new Known(-1, 3480, KeyOrder.BYTES), // the keys of jsonb
            new Known(-1, 3724, KeyOrder.BYTES), // lexemes
            new Known(25, TEXT_COMPARE, KeyOrder.UNKNOWN), // text, where the collation decides
            new Known(1043, TEXT_COMPARE, KeyOrder.UNKNOWN)); // varchar

    private final Cluster cluster;
    private final CatalogScan scan;
    private final DatabaseCatalog catalog;
    private final Collations collations;

    /** Of GIN indexes, by index and column number. */
    private final Map<List<Integer>, Integer> keyTypes = new HashMap<>();

    /** By operator class and number. */
    private final Map<List<Integer>, Integer> functions = new HashMap<>();

    private KeyOrders(Cluster cluster, Database database, CatalogScan scan) {
        this.cluster = cluster;
        this.scan = scan;
        this.catalog = cluster.catalog(database);
        this.collations = new Collations(cluster, database, scan);
    }

    /** The orders of the key columns, by OID, of those indexes whose rewrite gains by them. */
    public static Map<Integer, List<KeyOrder>> read(Cluster cluster, Database database, List<Index> indexes) {
        Set<Integer> gins = oidsOf(indexes, index -> index.handler().equals("ginhandler"));
        Set<Integer> oids = oidsOf(
                indexes,
                index -> gins.contains(index.oid()) || (index.handler().equals("bthandler") && index.keyColumns() > 1));
        Map<Integer, IndexColumns> columns = IndexColumns.read(cluster, database, oids);
        return oids.isEmpty()
                ? Map.of()
                : cluster.files().read(scan -> new KeyOrders(cluster, database, scan).of(columns, gins));
    }

    private static Set<Integer> oidsOf(List<Index> indexes, Predicate<Index> wanted) {
        return indexes.stream().filter(wanted).map(Index::oid).collect(Collectors.toSet());
    }

    private Map<Integer, List<KeyOrder>> of(Map<Integer, IndexColumns> indexes, Set<Integer> gins) {
        if (!gins.isEmpty()) {
            readKeyTypes(gins);
        }
        readFunctions();
        Map<Integer, List<KeyOrder>> orders = new HashMap<>();
        indexes.forEach((oid, columns) -> orders.put(oid, ordersOf(oid, columns)));
        return orders;
    }

    private void readKeyTypes(Set<Integer> indexes) {
        scan.forEachRow(catalog.catalog(PG_ATTRIBUTE), row -> {
            if (indexes.contains(row.i32(0))) {
                int number = Columns.number(row, cluster.files().version());
                keyTypes.put(List.of(row.i32(0), number), row.i32(68));
            }
        });
    }

    private void readFunctions() {
        Map<List<Integer>, Integer> byFamilyTypesAndNumber = new HashMap<>();
        scan.forEachRow(
                catalog.catalog(CatalogFiles.PG_AMPROC),
                row -> byFamilyTypesAndNumber.put(
                        List.of(row.i32(4), row.i32(8), row.i32(12), row.i32(16) & 0xFFFF), row.i32(20)));
        scan.forEachRow(catalog.catalog(CatalogFiles.PG_OPCLASS), row -> {
            for (int number : List.of(COMPARE, EQUAL_IMAGE)) {
                Integer function = byFamilyTypesAndNumber.get(List.of(row.i32(80), row.i32(84), row.i32(84), number));
                if (function != null) {
                    functions.put(List.of(row.i32(0), number), function);
                }
            }
        });
    }

    private List<KeyOrder> ordersOf(int index, IndexColumns columns) {
        return IntStream.range(
                        0,
                        Math.min(columns.collations().size(), columns.classes().size()))
                .mapToObj(i -> order(
                        columns.classes().get(i),
                        keyTypes.getOrDefault(List.of(index, i + 1), 0),
                        columns.collations().get(i)))
                .toList();
    }

    private KeyOrder order(int operatorClass, int type, int collation) {
        Integer compare = functions.get(List.of(operatorClass, COMPARE));
        for (Known known : KNOWN) {
            if (compare == null ? known.type() == type : known.compare() == compare) {
                return known.compare() == TEXT_COMPARE ? collations.orderOf(collation) : known.order();
            }
        }
        int image = functions.getOrDefault(List.of(operatorClass, EQUAL_IMAGE), 0);
        boolean distinct = image == IMAGE_ALWAYS
                || (image == IMAGE_IF_DETERMINISTIC && collations.orderOf(collation) != KeyOrder.UNKNOWN);
        return distinct ? KeyOrder.DISTINCT_BYTES : KeyOrder.UNKNOWN;
    }
}
