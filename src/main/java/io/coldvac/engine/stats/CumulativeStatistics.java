package io.coldvac.engine.stats;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Enters a job's vacuums in a cluster's statistics, as the server enters its own. */
public final class CumulativeStatistics {
    private static final String DIRECTORY = "pg_stat";
    private static final String TEMPORARY_FILE = "statistics";
    private static final int SHARED = 0;

    private final Storage storage;
    private final Cluster cluster;
    private final StatsLayout layout;

    public CumulativeStatistics(Storage storage, Cluster cluster) {
        this.storage = storage;
        this.cluster = cluster;
        this.layout = StatsLayout.of(cluster.control().version());
    }

    /**
     * Call it behind the fence, once the tables' pages are durable. Stale statistics cost only a needless vacuum, so
     * nothing that goes wrong here fails a job.
     *
     * @param workDirectory the fence's, which recovery clears of a half-written file
     * @return a warning if the statistics could not be updated
     */
    public Optional<String> enter(List<VacuumedTable> tables, Path workDirectory) {
        if (tables.isEmpty()) {
            return Optional.empty();
        }
        try {
            Path directory = directory();
            TableEntries entries = read(directory);
            for (VacuumedTable table : tables) {
                enter(table, entries);
            }
            write(entries, directory, workDirectory.resolve(TEMPORARY_FILE));
            return Optional.empty();
        } catch (ColdvacException e) {
            return Optional.of(warning(e));
        }
    }

    /** As {@link #enter}, for all the vacuums of these tables that a copy's statistics have counted. */
    public Optional<String> enterFrom(CumulativeStatistics copy, List<Table> tables, Path workDirectory) {
        try {
            return enter(copy.vacuumsOf(tables), workDirectory);
        } catch (ColdvacException e) {
            return Optional.of(warning(e));
        }
    }

    private List<VacuumedTable> vacuumsOf(List<Table> tables) {
        TableEntries entries = read(directory());
        StatsLayout.Counters at = layout.counters();
        List<VacuumedTable> found = new ArrayList<>();
        for (Table table : tables) {
            ByteBuffer entry = entries.find(databaseOf(table), table.oid());
            if (entry != null && entry.getLong(at.vacuumCount()) > 0) {
                found.add(new VacuumedTable(
                        table,
                        entry.getLong(at.live()),
                        entry.getLong(at.dead()),
                        entry.getLong(at.vacuumCount()),
                        Timestamps.toInstant(entry.getLong(at.lastVacuum()))));
            }
        }
        return found;
    }

    private static String warning(ColdvacException cause) {
        return "The cumulative statistics may still count the removed rows, so autovacuum may visit the tables once"
                + " more. " + cause.getMessage();
    }

    private void enter(VacuumedTable vacuumed, TableEntries entries) {
        Table table = vacuumed.table();
        ByteBuffer found = entries.find(databaseOf(table), table.oid());
        ByteBuffer entry = found != null ? found : entries.add(databaseOf(table), table.oid());
        StatsLayout.Counters at = layout.counters();
        entry.putLong(at.live(), vacuumed.liveTuples())
                .putLong(at.dead(), vacuumed.deadTuples())
                .putLong(at.insertedSinceVacuum(), 0)
                .putLong(at.lastVacuum(), Timestamps.of(vacuumed.lastVacuum()))
                .putLong(at.vacuumCount(), entry.getLong(at.vacuumCount()) + vacuumed.vacuums());
    }

    private static int databaseOf(Table table) {
        return table.shared() ? SHARED : table.database().oid();
    }

    private Path directory() {
        return cluster.layout().inside(DIRECTORY);
    }

    private TableEntries read(Path directory) {
        return cluster.control().version().has(Feature.SHARED_STATISTICS)
                ? new KeyedEntries(storage, directory, layout)
                : new CollectorEntries(storage, directory, layout);
    }

    private void write(TableEntries entries, Path directory, Path temporary) {
        try {
            if (!SmallFiles.exists(storage, directory)) {
                storage.createDirectory(directory);
                storage.syncDirectory(cluster.layout().dataDirectory());
            }
            Path model = cluster.layout().inside(ControlFile.PATH);
            for (StatsFile file : entries.files()) {
                file.replace(storage, temporary, model);
            }
            storage.syncDirectory(directory);
        } catch (IOException e) {
            throw ColdvacException.io("update", directory, e);
        }
    }
}
