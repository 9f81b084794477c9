package io.coldvac.engine.catalog;

import io.coldvac.engine.catalog.row.CatalogRow;
import io.coldvac.engine.catalog.row.CatalogScan;
import io.coldvac.engine.catalog.row.Varlena;
import io.coldvac.engine.name.NameEncoding;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.relation.RelationFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A row of pg_am.
 *
 * @param handler the C symbol behind it. One from a library that is not PostgreSQL's own carries that library's name,
 *     as in {@code vector:hnswhandler}, so that it is never taken for a format that we know.
 */
record AccessMethod(String name, String handler) {
    private static final String HEAP = "heap_tableam_handler";

    /** These OIDs are fixed, which spares most clusters a scan of pg_proc, their largest catalog. */
    private static final Map<Integer, String> BUILT_IN = Map.of(
            3, HEAP,
            330, "bthandler",
            331, "hashhandler",
            332, "gisthandler",
            333, "ginhandler",
            334, "spghandler",
            335, "brinhandler");

    private static final int AM_NAME = 4;
    private static final int AM_HANDLER = 68;
    private static final int PROC_LANGUAGE = 76;
    private static final int PROC_ARGUMENT_TYPES = 112;
    private static final int PROC_ARGUMENT_TYPES_COLUMN = 20;
    private static final int PROC_SOURCE_COLUMN = 26;
    private static final int INTERNAL_LANGUAGE = 12;

    private record Declared(String name, int function) {}

    static Map<Integer, AccessMethod> readAll(
            CatalogScan scan, RelationFile pgAm, RelationFile pgProc, NameEncoding encoding) {
        Map<Integer, Declared> declared =
                scan.byOid(pgAm, row -> new Declared(SqlName.shown(row.name(AM_NAME, encoding)), row.i32(AM_HANDLER)));
        Set<Integer> wanted = new HashSet<>();
        declared.values().forEach(method -> wanted.add(method.function()));
        wanted.removeAll(BUILT_IN.keySet());
        Map<Integer, String> handlers = new HashMap<>(BUILT_IN);
        handlers.putAll(symbols(scan, pgProc, wanted, encoding));
        Map<Integer, AccessMethod> methods = new HashMap<>();
        declared.forEach((oid, method) ->
                methods.put(oid, new AccessMethod(method.name(), handlers.getOrDefault(method.function(), "unknown"))));
        return methods;
    }

    /** The C symbols of these functions, in the form of a handler's. */
    static Map<Integer, String> symbols(
            CatalogScan scan, RelationFile pgProc, Set<Integer> wanted, NameEncoding encoding) {
        Map<Integer, String> symbols = new HashMap<>();
        if (!wanted.isEmpty()) {
            scan.forEachRow(pgProc, row -> {
                if (wanted.contains(row.i32(0))) {
                    symbols.put(row.i32(0), SqlName.shown(symbol(row, encoding)));
                }
            });
        }
        return symbols;
    }

    /** Whether a vacuum has to measure distances as the operator class does. */
    boolean needsDistance() {
        return handler.equals(Index.HNSW);
    }

    boolean isHeap() {
        return handler.equals(HEAP);
    }

    private static String symbol(CatalogRow function, NameEncoding encoding) {
        Varlena columns = new Varlena(function, PROC_ARGUMENT_TYPES_COLUMN, PROC_ARGUMENT_TYPES);
        for (int column = PROC_ARGUMENT_TYPES_COLUMN; column < PROC_SOURCE_COLUMN; column++) {
            columns.skip(Integer.BYTES);
        }
        String symbol = encoding.decode(columns.next());
        String path = encoding.decode(columns.next());
        String library = path.substring(path.lastIndexOf('/') + 1).replaceFirst("\\.(so|dll|dylib)$", "");
        return function.i32(PROC_LANGUAGE) == INTERNAL_LANGUAGE || library.equals("bloom")
                ? symbol
                : library + ":" + symbol;
    }
}
