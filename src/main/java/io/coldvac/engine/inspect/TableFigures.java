package io.coldvac.engine.inspect;

import java.util.List;
import java.util.Map;

/**
 * One table as it lies on disk. The figures from {@code tableLen} to {@code freePercent} are those of pgstattuple.
 *
 * @param name schema and name, quoted as SQL needs
 * @param deadTuplesHeldBack the dead tuples that the horizon still protects from a vacuum
 * @param deadItems line pointers that are already pruned and wait for the indexes to be vacuumed
 * @param allVisiblePages by the visibility map
 * @param xidAge the age of relfrozenxid
 * @param multiXactAge the age of relminmxid
 */
public record TableFigures(
        String database,
        String name,
        long oid,
        long tableLen,
        long tupleCount,
        long tupleLen,
        double tuplePercent,
        long deadTupleCount,
        long deadTupleLen,
        double deadTuplePercent,
        long freeSpace,
        double freePercent,
        long deadTuplesHeldBack,
        long deadItems,
        long pages,
        long allVisiblePages,
        long allFrozenPages,
        int xidAge,
        int multiXactAge,
        List<IndexFigures> indexes) {
    /**
     * One index.
     *
     * @param figures under the column names of pgstatindex and its kin; only the size if the method is unknown
     */
    public record IndexFigures(String name, String method, boolean valid, Map<String, Number> figures) {}
}
