package io.coldvac.engine.catalog;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.name.NameEncoding;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds how GIN indexes sort their keys. That is by the first support function of a column's operator class or, if there
 * is none, by the default order of the key's type. Only built-in functions and types are known, by their fixed OIDs.
 */
public final class GinKeyOrders {
    private static final int PG_ATTRIBUTE = 1249;

    private static final int TEXT_COMPARE = 360;

    /** Those of int2, int4, int8, date, timestamptz and timestamp. */
    private static final Set<Integer> INTEGER_COMPARES = Set.of(350, 351, 842, 1092, 1314, 2045);

    /** Those of bytea, uuid, jsonb's keys and lexemes. */
    private static final Set<Integer> BYTE_COMPARES = Set.of(1954, 2960, 3480, 3724);

    /** By type: bytea, int8, int2, int4, text, varchar, date, timestamp, timestamptz and uuid. */
    private static final Map<Integer, Integer> DEFAULT_COMPARES = Map.of(
            17, 1954, 20, 842, 21, 350, 23, 351, 25, 360, 1043, 360, 1082, 1092, 1114, 2045, 1184, 1314, 2950, 2960);

    /** GIN takes the database's collation for a column that has none. */
    private static final Set<Integer> DATABASE_COLLATIONS = Set.of(0, 100);

    private static final Set<Integer> C_AND_POSIX = Set.of(950, 951);
    private static final int VECTOR_HEADER_BYTES = 20;

    private final Cluster cluster;
    private final CatalogScan scan;
    private final DatabaseCatalog catalog;
    private final boolean databaseSortsBytes;

    /** By index and column number. */
    private final Map<List<Integer>, Integer> keyTypes = new HashMap<>();

    /** By operator class. */
    private final Map<Integer, Integer> compares = new HashMap<>();

    private GinKeyOrders(Cluster cluster, Database database, CatalogScan scan) {
        this.cluster = cluster;
        this.scan = scan;
        this.catalog = cluster.catalog(database);
        this.databaseSortsBytes =
                scan.byOid(cluster.files().pgDatabase(), this::sortsBytes).getOrDefault(database.oid(), false);
    }

    /** The orders of the columns of those indexes that are GIN's, by OID. */
    public static Map<Integer, List<KeyOrder>> read(Cluster cluster, Database database, List<Index> indexes) {
        Set<Integer> oids = indexes.stream()
                .filter(index -> index.handler().equals("ginhandler"))
                .map(Index::oid)
                .collect(Collectors.toSet());
        return oids.isEmpty()
                ? Map.of()
                : cluster.files().read(scan -> new GinKeyOrders(cluster, database, scan).of(oids));
    }

    private Map<Integer, List<KeyOrder>> of(Set<Integer> indexes) {
        readKeyTypes(indexes);
        readCompares();
        Map<Integer, List<KeyOrder>> orders = new HashMap<>();
        scan.forEachRow(catalog.catalog(CatalogFiles.PG_INDEX), row -> {
            if (indexes.contains(row.i32(0))) {
                orders.put(row.i32(0), ordersOf(row));
            }
        });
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

    private void readCompares() {
        Map<List<Integer>, Integer> byFamilyAndTypes = new HashMap<>();
        scan.forEachRow(catalog.catalog(CatalogFiles.PG_AMPROC), row -> {
            if ((short) row.i32(16) == 1) {
                byFamilyAndTypes.put(List.of(row.i32(4), row.i32(8), row.i32(12)), row.i32(20));
            }
        });
        scan.forEachRow(catalog.catalog(CatalogFiles.PG_OPCLASS), row -> {
            Integer compare = byFamilyAndTypes.get(List.of(row.i32(80), row.i32(84), row.i32(84)));
            if (compare != null) {
                compares.put(row.i32(0), compare);
            }
        });
    }

    /** A row of pg_index goes on with indkey, indcollation and indclass. */
    private List<KeyOrder> ordersOf(CatalogRow row) {
        Varlena vectors = new Varlena(row, cluster.files().version().has(Feature.NULLS_NOT_DISTINCT) ? 16 : 15, 24);
        vectors.skip(Integer.BYTES);
        int[] collations = oids(vectors.next());
        int[] classes = oids(vectors.next());
        List<KeyOrder> orders = new ArrayList<>();
        for (int i = 0; i < Math.min(collations.length, classes.length); i++) {
            int type = keyTypes.getOrDefault(List.of(row.i32(0), i + 1), 0);
            orders.add(order(compares.getOrDefault(classes[i], DEFAULT_COMPARES.getOrDefault(type, 0)), collations[i]));
        }
        return orders;
    }

    private static int[] oids(byte[] vector) {
        byte[] elements = Arrays.copyOfRange(vector, Math.min(VECTOR_HEADER_BYTES, vector.length), vector.length);
        return MemorySegment.ofArray(elements).toArray(Bytes.I32);
    }

    private KeyOrder order(int compare, int collation) {
        if (INTEGER_COMPARES.contains(compare)) {
            return KeyOrder.INTEGER;
        }
        boolean plainText =
                DATABASE_COLLATIONS.contains(collation) ? databaseSortsBytes : C_AND_POSIX.contains(collation);
        return BYTE_COMPARES.contains(compare) || (compare == TEXT_COMPARE && plainText)
                ? KeyOrder.BYTES
                : KeyOrder.UNKNOWN;
    }

    /** For a row of pg_database. From 15 on it names a provider, and all the built-in one's locales sort by bytes. */
    private boolean sortsBytes(CatalogRow row) {
        if (!cluster.files().version().has(Feature.DATABASE_LOCALES_AS_TEXT)) {
            return isC(row.name(76, NameEncoding.UTF8));
        }
        int provider = row.u8(76);
        byte[] collate = new Varlena(row, cluster.files().version().has(Feature.LOGIN_TRIGGERS) ? 13 : 12, 96).next();
        return provider == 'b' || (provider == 'c' && isC(new String(collate, StandardCharsets.US_ASCII)));
    }

    private static boolean isC(String locale) {
        return locale.equals("C") || locale.equals("POSIX");
    }
}
