package io.coldvac.verify;

import io.coldvac.cluster.ClusterLocation;
import io.coldvac.storage.ScanOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to verify or inspect. TOAST tables and indexes come with their tables.
 *
 * @param database null for every database
 * @param tables SQL names; empty for every table
 */
public record CheckRequest(
        ClusterLocation location, @Nullable String database, List<String> tables, ScanOptions scan) {
    public CheckRequest {
        tables = List.copyOf(tables);
    }

    /** The whole cluster, with default options. */
    public static CheckRequest of(ClusterLocation location) {
        return new CheckRequest(location, null, List.of(), ScanOptions.DEFAULT);
    }
}
