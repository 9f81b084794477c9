package io.coldvac.engine.catalog;

import io.coldvac.engine.catalog.row.CatalogRow;
import io.coldvac.engine.catalog.row.CatalogScan;
import io.coldvac.engine.catalog.row.Varlena;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.relation.RelationFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Finds the first support function of an index's operator class, which tells what that class does. */
public final class SupportFunctions {
    /** indkey, which indcollation and indclass follow. */
    private static final int INDEX_KEY = 24;

    private static final int FIRST_ARRAY_ELEMENT = 20;
    private static final int CLASS_FAMILY = 80;
    private static final int CLASS_TYPE = 84;
    private static final int PROC_FAMILY = 4;
    private static final int PROC_LEFT_TYPE = 8;
    private static final int PROC_RIGHT_TYPE = 12;
    private static final int PROC_NUMBER = 16;
    private static final int PROC_FUNCTION = 20;

    private record Key(int family, int leftType, int rightType) {}

    private SupportFunctions() {}

    /** The C symbol for each of these indexes, as {@link AccessMethod#symbols} gives it. Those that are not found are left out. */
    public static Map<Integer, String> read(
            CatalogScan scan, DatabaseCatalog catalog, CatalogFiles files, Set<Integer> indexes) {
        if (indexes.isEmpty()) {
            return Map.of();
        }
        RelationFile pgOpclass = catalog.catalog(CatalogFiles.PG_OPCLASS);
        RelationFile pgAmproc = catalog.catalog(CatalogFiles.PG_AMPROC);
        // The first release cut slices without them.
        if (!files.holds(pgOpclass) || !files.holds(pgAmproc)) {
            return Map.of();
        }
        Map<Integer, Key> classes =
                scan.byOid(pgOpclass, row -> new Key(row.i32(CLASS_FAMILY), row.i32(CLASS_TYPE), row.i32(CLASS_TYPE)));
        Map<Key, Integer> firstFunctions = new HashMap<>();
        scan.forEachRow(pgAmproc, row -> {
            if ((short) row.i32(PROC_NUMBER) == 1) {
                firstFunctions.put(
                        new Key(row.i32(PROC_FAMILY), row.i32(PROC_LEFT_TYPE), row.i32(PROC_RIGHT_TYPE)),
                        row.i32(PROC_FUNCTION));
            }
        });
        Map<Integer, Integer> functions = new HashMap<>();
        scan.forEachRow(catalog.catalog(CatalogFiles.PG_INDEX), row -> {
            if (indexes.contains(row.i32(0))) {
                functions.put(
                        row.i32(0), firstFunctions.getOrDefault(classes.get(firstClass(row, files.version())), 0));
            }
        });
        Map<Integer, String> symbols = AccessMethod.symbols(
                scan, catalog.catalog(CatalogFiles.PG_PROC), Set.copyOf(functions.values()), catalog.encoding());
        Map<Integer, String> byIndex = new HashMap<>();
        functions.forEach((index, function) -> byIndex.compute(index, (_, _) -> symbols.get(function)));
        return byIndex;
    }

    private static int firstClass(CatalogRow index, PgVersion version) {
        Varlena columns = new Varlena(index, version.has(Feature.NULLS_NOT_DISTINCT) ? 16 : 15, INDEX_KEY);
        columns.skip(Integer.BYTES);
        columns.skip(Integer.BYTES);
        byte[] classes = columns.next();
        if (classes.length < FIRST_ARRAY_ELEMENT + Integer.BYTES) {
            throw new CorruptPageException("an index has no operator class");
        }
        return ByteBuffer.wrap(classes).order(ByteOrder.LITTLE_ENDIAN).getInt(FIRST_ARRAY_ELEMENT);
    }
}
