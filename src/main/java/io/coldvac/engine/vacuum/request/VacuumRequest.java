package io.coldvac.engine.vacuum.request;

import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.tid.BitmapTidStore;
import io.coldvac.engine.tid.DeadTidStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to vacuum, and how.
 *
 * @param database null for the whole cluster
 * @param tables SQL names, started in this order; none for the whole database
 * @param tidStore where dead items are kept; only experiments choose another
 * @param chooser null to take all that is selected
 */
public record VacuumRequest(
        ClusterLocation location,
        @Nullable String database,
        List<String> tables,
        VacuumOptions options,
        DeadTidStore.Factory tidStore,
        @Nullable TableChooser chooser) {
    public VacuumRequest {
        tables = List.copyOf(tables);
    }

    public VacuumRequest(
            ClusterLocation location, @Nullable String database, List<String> tables, VacuumOptions options) {
        this(location, database, tables, options, BitmapTidStore::new);
    }

    public VacuumRequest(
            ClusterLocation location,
            @Nullable String database,
            List<String> tables,
            VacuumOptions options,
            DeadTidStore.Factory tidStore) {
        this(location, database, tables, options, tidStore, null);
    }

    public VacuumRequest withChooser(TableChooser next) {
        return new VacuumRequest(location, database, tables, options, tidStore, next);
    }
}
