package io.coldvac.engine.catalog.column;

import io.coldvac.engine.catalog.CatalogFiles;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.row.Varlena;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.relation.RelationFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What pg_index says about each column of an index.
 *
 * @param sources the number of the table's column that it stores, or 0 for an expression
 * @param collations of the key columns
 * @param classes their operator classes
 */
public record IndexColumns(List<Integer> sources, List<Integer> collations, List<Integer> classes) {
    private static final int VECTOR_HEADER_BYTES = 20;

    /** By OID. */
    public static Map<Integer, IndexColumns> read(Cluster cluster, Database database, Set<Integer> indexes) {
        if (indexes.isEmpty()) {
            return Map.of();
        }
        RelationFile pgIndex = cluster.catalog(database).catalog(CatalogFiles.PG_INDEX);
        int firstVector = cluster.files().version().has(Feature.NULLS_NOT_DISTINCT) ? 16 : 15;
        return cluster.files().read(scan -> {
            Map<Integer, IndexColumns> found = new HashMap<>();
            scan.forEachRow(pgIndex, row -> {
                if (indexes.contains(row.i32(0))) {
                    Varlena vectors = new Varlena(row, firstVector, 24);
                    found.put(
                            row.i32(0),
                            new IndexColumns(
                                    elements(vectors.next(), Short.BYTES),
                                    elements(vectors.next(), Integer.BYTES),
                                    elements(vectors.next(), Integer.BYTES)));
                }
            });
            return found;
        });
    }

    private static List<Integer> elements(byte[] vector, int width) {
        ByteBuffer bytes = ByteBuffer.wrap(vector).order(ByteOrder.LITTLE_ENDIAN);
        List<Integer> elements = new ArrayList<>();
        for (int at = VECTOR_HEADER_BYTES; at + width <= vector.length; at += width) {
            elements.add(width == Short.BYTES ? bytes.getShort(at) : bytes.getInt(at));
        }
        return elements;
    }
}
