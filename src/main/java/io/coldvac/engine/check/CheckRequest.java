package io.coldvac.engine.check;

import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.ScanOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to verify or inspect. TOAST tables and indexes come with their tables.
 *
 * @param database null for every database
 * @param tables SQL names; empty for every table
 * @param ignoreInconsistency whether verify accepts a reset WAL, and looks at no file but those of its tables
 */
public record CheckRequest(
        ClusterLocation location,
        @Nullable String database,
        List<String> tables,
        ScanOptions scan,
        boolean ignoreInconsistency) {
    public CheckRequest {
        tables = List.copyOf(tables);
    }

    public CheckRequest(ClusterLocation location, @Nullable String database, List<String> tables, ScanOptions scan) {
        this(location, database, tables, scan, false);
    }
}
