package io.coldvac.engine.inspect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of the bloat report: a table with its TOAST table, its indexes and all their maps. A packed size is that
 * after VACUUM FULL, which is the larger one if a rewrite has a fillfactor or a new column to catch up with.
 *
 * @param name schema and name, quoted as SQL needs
 * @param reclaimableBytes what a rewrite gives back, or 0
 * @param advice nothing, vacuum, reindex or full
 * @param sql what follows the advice on a running server
 * @param vacuumFlags what {@code coldvac vacuum} needs to follow it; null if only a server can, or nothing is advised
 * @param tableBytes the table itself, with its maps
 * @param toastBytes its TOAST table, with that one's index
 * @param deadTuples of the table and its TOAST table together, as are the next three
 * @param deadItems line pointers that are already pruned
 * @param xidAge the greater of the table's and its TOAST table's, as is the next
 */
public record Bloat(
        String database,
        String name,
        long bytes,
        long packedBytes,
        long reclaimableBytes,
        String advice,
        List<String> sql,
        @Nullable List<String> vacuumFlags,
        long tableBytes,
        long tablePackedBytes,
        long toastBytes,
        long toastPackedBytes,
        long indexBytes,
        long indexPackedBytes,
        long liveTuples,
        long deadTuples,
        long deadBytes,
        long deadItems,
        long freeBytes,
        int xidAge,
        int multiXactAge,
        List<IndexBloat> indexes) {
    /**
     * One index, with its free space map.
     *
     * @param rough whether {@code packedBytes} is only a guess, since a build's result depends on what the keys mean
     */
    public record IndexBloat(String name, String method, long bytes, long packedBytes, boolean rough) {}
}
