package io.coldvac.engine.slice;

import io.coldvac.engine.layout.ClusterLocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which tables to take.
 *
 * @param database may be left out where only one database has these tables
 * @param tables SQL names; a partitioned table stands for its leaves
 */
public record SliceRequest(ClusterLocation origin, @Nullable String database, List<String> tables) {
    public SliceRequest {
        tables = List.copyOf(tables);
    }
}
