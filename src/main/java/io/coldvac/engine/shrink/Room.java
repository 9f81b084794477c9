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
import java.util.concurrent.ConcurrentHashMap;

/** Shares the free space of the cluster's file systems between the tables that a job shrinks side by side. */
final class Room {
    /** For the file system's own needs, and the journal of the tables that are vacuumed meanwhile. */
    private static final long SLACK_BYTES = 1 << 20;

    /** Rough upper bounds, for a table that has not been planned. */
    private static final int INDEX_GROWTH = 2;

    private static final int HEAP_BYTES_PER_MAP_BYTE = 64;

    private final Storage storage;
    private final Path dataDirectory;
    private final Map<Path, Long> devices = new ConcurrentHashMap<>();

    /** By device. */
    private final Map<Long, Long> claimed = new HashMap<>();

    private int claims;

    /** A file in {@code directory} grows or, if {@code bytes} is negative, gives room back. */
    record Change(Path directory, long bytes) {}

    /** The most that a schedule holds of one file system at any time. */
    private record Peak(long device, Path directory, long bytes) {}

    /** The room of a shrink while it lasts. */
    final class Claim implements AutoCloseable {
        private final List<Peak> peaks;

        private Claim(List<Peak> peaks) {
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
            if (freeIn(index.file().directory()) < map + INDEX_GROWTH * bytesOf(index.file())) {
                return false;
            }
        }
        return freeIn(dataDirectory) >= map;
    }

    synchronized Optional<Claim> tryClaim(List<Change> changes) {
        List<Peak> peaks = peaks(changes);
        return peaks.stream().allMatch(peak -> fits(peak, Map.of())) ? Optional.of(new Claim(peaks)) : Optional.empty();
    }

    /** Waits for other tables if the changes do not fit. Throws {@code DISK_FULL} if they still do not. */
    synchronized Claim claim(String table, List<Change> changes) {
        Monitors.await(this, () -> claims == 0 || lack(table, changes, Map.of()).isEmpty());
        lack(table, changes, Map.of()).ifPresent(refusal -> {
            throw refusal;
        });
        return new Claim(peaks(changes));
    }

    /** The error with the figures, if the changes do not fit even after other tables have given {@code gains} back. */
    synchronized Optional<ColdvacException> lack(String table, List<Change> changes, Map<Long, Long> gains) {
        return peaks(changes).stream()
                .filter(peak -> !fits(peak, gains))
                .findFirst()
                .map(peak -> {
                    long gained = gains.getOrDefault(peak.device(), 0L) >> 20;
                    return new ColdvacException(
                            ErrorCode.DISK_FULL,
                            "There is not enough disk space: shrinking " + table + " needs "
                                    + Math.ceilDiv(peak.bytes() + SLACK_BYTES, 1 << 20) + " MB in " + peak.directory()
                                    + ", and "
                                    + (unclaimed(peak) >> 20) + " MB are free"
                                    + (gained > 0
                                            ? ", to which the job's other tables would add " + gained + " MB"
                                            : "")
                                    + ". The table was not changed. Free some space, or shrink other tables first.");
                });
    }

    /** Adds what the changes give back in the end to {@code gains}, which are by device. */
    void addGains(List<Change> changes, Map<Long, Long> gains) {
        changes.forEach(change -> gains.merge(deviceOf(change.directory()), -change.bytes(), Long::sum));
    }

    private boolean fits(Peak peak, Map<Long, Long> gains) {
        return peak.bytes() == 0
                || peak.bytes() + SLACK_BYTES <= unclaimed(peak) + gains.getOrDefault(peak.device(), 0L);
    }

    private long unclaimed(Peak peak) {
        return Math.max(0, freeIn(peak.directory()) - claimed.getOrDefault(peak.device(), 0L));
    }

    private List<Peak> peaks(List<Change> changes) {
        Map<Long, Long> held = new HashMap<>();
        Map<Long, Peak> peaks = new LinkedHashMap<>();
        for (Change change : changes) {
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
        return devices.computeIfAbsent(directory, this::findDevice);
    }

    private long findDevice(Path directory) {
        try {
            return storage.device(directory);
        } catch (IOException e) {
            throw ColdvacException.io("examine", directory, e);
        }
    }
}
