package io.coldvac.engine.shrink;

import io.coldvac.engine.catalog.Index;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.io.Monitors;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.relation.RelationFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Shares the free space of the cluster's file systems between the tables that a job shrinks side by side. */
final class Room {
    /** For the file system's own needs, and the journal of the tables that are vacuumed meanwhile. */
    private static final long SLACK_BYTES = 1 << 20;

    /** Rough upper bounds, for a table that has not been planned. */
    private static final int INDEX_GROWTH = 2;

    private static final int HEAP_BYTES_PER_MAP_BYTE = 64;

    private final Storage storage;
    private final Path dataDirectory;

    /** By device. */
    private final Map<Long, Long> claimed = new HashMap<>();

    private int claims;

    /** The most that a schedule holds of one file system at any time. */
    private record Peak(long device, Path directory, long bytes) {}

    /** The room of one table while it is shrunk. */
    final class Claim implements AutoCloseable {
        final Schedule schedule;
        private final List<Peak> peaks;

        private Claim(Schedule schedule, List<Peak> peaks) {
            this.schedule = schedule;
            this.peaks = peaks;
            book(1);
        }

        private void book(int sign) {
            synchronized (Room.this) {
                peaks.forEach(peak -> claimed.merge(peak.device(), sign * peak.bytes(), Long::sum));
                claims += sign;
                Room.this.notifyAll();
            }
        }

        @Override
        public void close() {
            book(-1);
        }
    }

    Room(Storage storage, Path dataDirectory) {
        this.storage = storage;
        this.dataDirectory = dataDirectory;
    }

    /** Whether the table fits with so much to spare that no plan is needed to tell. */
    boolean isAmpleFor(Table table) {
        long map = bytesOf(table.file()) / HEAP_BYTES_PER_MAP_BYTE + 2 * SLACK_BYTES;
        for (Index index : table.indexes()) {
            if (freeIn(Schedule.directoryOf(index.file())) < map + INDEX_GROWTH * bytesOf(index.file())) {
                return false;
            }
        }
        return freeIn(dataDirectory) >= map;
    }

    /** Takes the first schedule that fits, and waits for other tables if none does. Throws {@code DISK_FULL}. */
    synchronized Claim claim(ShrinkPlan plan, List<Schedule> schedules) {
        Monitors.await(
                this, () -> claims == 0 || shortage(plan, schedules.getLast()).isEmpty());
        for (Schedule schedule : schedules) {
            if (shortage(plan, schedule).isEmpty()) {
                return new Claim(schedule, peaks(plan, schedule));
            }
        }
        throw refusal(shortage(plan, schedules.getLast()).orElse("the free space keeps changing"));
    }

    static ColdvacException refusal(String shortage) {
        return new ColdvacException(
                ErrorCode.DISK_FULL,
                "There is not enough disk space: " + shortage
                        + ". The table was not changed. Free some space, or shrink other tables first.");
    }

    /** A clause with the figures, if the schedule does not fit. */
    synchronized Optional<String> shortage(ShrinkPlan plan, Schedule schedule) {
        for (Peak peak : peaks(plan, schedule)) {
            long free = Math.max(0, freeIn(peak.directory()) - claimed.getOrDefault(peak.device(), 0L));
            long needed = peak.bytes() + SLACK_BYTES;
            if (peak.bytes() > 0 && needed > free) {
                return Optional.of("shrinking " + plan.table.qualifiedName() + " needs " + Math.ceilDiv(needed, 1 << 20)
                        + " MB in " + peak.directory() + ", and " + (free >> 20) + " MB are free");
            }
        }
        return Optional.empty();
    }

    private List<Peak> peaks(ShrinkPlan plan, Schedule schedule) {
        Map<Long, Long> held = new HashMap<>();
        Map<Long, Peak> peaks = new LinkedHashMap<>();
        for (Schedule.Change change : schedule.changes(plan, dataDirectory)) {
            long device = deviceOf(change.directory());
            long now = held.getOrDefault(device, 0L) + change.bytes();
            held.put(device, now);
            peaks.merge(
                    device,
                    new Peak(device, change.directory(), Math.max(0, now)),
                    (old, next) -> next.bytes() > old.bytes() ? next : old);
        }
        return List.copyOf(peaks.values());
    }

    private long bytesOf(RelationFile file) {
        return file.segmentSizes(storage, ForkType.MAIN).sum();
    }

    private long freeIn(Path directory) {
        try {
            return storage.usableBytes(directory);
        } catch (IOException e) {
            throw ColdvacException.io("find the free space of", directory, e);
        }
    }

    private long deviceOf(Path directory) {
        try {
            return storage.device(directory);
        } catch (IOException e) {
            throw ColdvacException.io("examine", directory, e);
        }
    }
}
