package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One heap with its indexes, as it is and as a rewrite would leave it.
 *
 * @param bytes with its maps
 * @param vacuumedBytes what is left after a vacuum has cut off its empty tail
 * @param toastPackedBytes its TOAST table and that one's index after the rewrite; null if its columns are unknown
 * @param shrinkable whether a job with {@code full} would take it on
 */
record Measured(
        Table table,
        TableFigures figures,
        long bytes,
        long vacuumedBytes,
        long packedBytes,
        @Nullable Long toastPackedBytes,
        List<Bloat.IndexBloat> indexes,
        boolean shrinkable) {
    long indexBytes() {
        return indexes.stream().mapToLong(Bloat.IndexBloat::bytes).sum();
    }

    long indexPackedBytes() {
        return indexes.stream().mapToLong(Bloat.IndexBloat::packedBytes).sum();
    }
}
