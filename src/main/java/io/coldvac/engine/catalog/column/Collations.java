package io.coldvac.engine.catalog.column;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.row.CatalogRow;
import io.coldvac.engine.catalog.row.CatalogScan;
import io.coldvac.engine.catalog.row.Varlena;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.name.NameEncoding;
import io.coldvac.engine.relation.RelationFile;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Says how text sorts in each collation of one database. */
final class Collations {
    private static final int PG_COLLATION = 3456;

    /** GIN takes the database's collation for a column that has none. */
    private static final Set<Integer> DATABASE_COLLATIONS = Set.of(0, 100);

    private final Cluster cluster;
    private final Database database;
    private final CatalogScan scan;
    private final Map<Integer, KeyOrder> known = new HashMap<>();

    Collations(Cluster cluster, Database database, CatalogScan scan) {
        this.cluster = cluster;
        this.database = database;
        this.scan = scan;
    }

    KeyOrder orderOf(int collation) {
        return known.computeIfAbsent(
                collation,
                _ -> DATABASE_COLLATIONS.contains(collation)
                        ? find(cluster.files().pgDatabase(), database.oid(), this::ofDatabase)
                        : find(cluster.catalog(database).catalog(PG_COLLATION), collation, this::ofCollation));
    }

    private KeyOrder find(RelationFile catalog, int oid, Function<CatalogRow, KeyOrder> parse) {
        return scan.byOid(catalog, row -> row.i32(0) == oid ? parse.apply(row) : KeyOrder.UNKNOWN)
                .getOrDefault(oid, KeyOrder.UNKNOWN);
    }

    /** From 15 on a database names a provider. Its collation is always deterministic. */
    private KeyOrder ofDatabase(CatalogRow row) {
        if (!cluster.files().version().has(Feature.DATABASE_LOCALES_AS_TEXT)) {
            return order('c', row.name(76, NameEncoding.UTF8));
        }
        return order(row.u8(76), text(row, cluster.files().version().has(Feature.LOGIN_TRIGGERS) ? 13 : 12, 96));
    }

    private KeyOrder ofCollation(CatalogRow row) {
        boolean deterministic = row.bool(77);
        if (!deterministic) {
            return KeyOrder.UNKNOWN;
        }
        return order(
                row.u8(76),
                cluster.files().version().has(Feature.DATABASE_LOCALES_AS_TEXT)
                        ? text(row, 8, 84)
                        : row.name(84, NameEncoding.UTF8));
    }

    private static String text(CatalogRow row, int column, int at) {
        return new String(new Varlena(row, column, at).next(), StandardCharsets.US_ASCII);
    }

    /** The providers are the C library, ICU and the built-in one, all of whose locales sort by bytes. */
    private static KeyOrder order(int provider, String locale) {
        if (provider == 'b' || (provider == 'c' && (locale.equals("C") || locale.equals("POSIX")))) {
            return KeyOrder.BYTES;
        }
        return provider == 'c' && locale.matches("(?i)C\\.UTF-?8") ? KeyOrder.ASCII : KeyOrder.DISTINCT_BYTES;
    }
}
