package io.coldvac.engine.catalog;

import io.coldvac.engine.relation.RelationFile;
import java.util.Map;

/**
 * An index that receives its table's inserts, and so may hold its TIDs.
 *
 * @param method the access method's name, for people
 * @param handler the C symbol of the access method's handler (bthandler for a btree). This decides the page format,
 *     since anyone can create a method under any name. For HNSW, whose pages hold values that a vacuum must read, a
 *     space and the symbol of the operator class's distance follow.
 * @param valid whether queries may use it; an invalid one must be vacuumed all the same
 * @param keyColumns how many of its columns are not under INCLUDE
 * @param tuples reltuples
 * @param options reloptions as they were typed
 */
public record Index(
        int oid,
        String schema,
        String name,
        String method,
        String handler,
        boolean valid,
        int keyColumns,
        RelationFile file,
        int pages,
        float tuples,
        Map<String, String> options) {
    public static final String HNSW = "vector:hnswhandler";

    public Index {
        options = Map.copyOf(options);
    }

    /** Schema and name, quoted as SQL needs. */
    public String qualifiedName() {
        return file.name();
    }
}
