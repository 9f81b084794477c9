package io.coldvac.engine.custody;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.log.SliceLog;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.wal.ShutdownCheckpoint;
import io.coldvac.engine.wal.UnloggedMarker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a job does about the cluster's followers: its standbys, archive recoveries and incremental backups. They either
 * replay the job or stop at it. {@link WriteSession#openStore} carries the plan out.
 *
 * <p>Work that no follower could replay asks for {@link WalMode#NONE}, and refuses if the plan still {@link #logsPages}.
 *
 * @param marker what stops the followers, if that is their fate
 * @param warnings for the user, before the job writes
 */
public record FollowerPlan(Fate fate, UnloggedMarker marker, List<String> warnings) {
    /** What becomes of the followers. */
    public enum Fate {
        /** Every change to a logged relation goes into the WAL. */
        REPLAY,
        /** The WAL gets only a marker at which they stop, and a checkpoint. */
        STOP,
        /** The WAL is left alone: this is a slice, its level is minimal, or the directory has none. */
        UNTOLD
    }

    public FollowerPlan {
        warnings = List.copyOf(warnings);
    }

    /**
     * Writes nothing. Throws {@code WAL_UNAVAILABLE} if there seem to be followers, and no WAL in which to stop them.
     *
     * @param loggedTables whether the job has a logged table; one without still updates the catalogs
     */
    public static FollowerPlan of(Storage storage, Cluster cluster, WalMode mode, boolean loggedTables) {
        Path dataDirectory = cluster.layout().dataDirectory();
        UnloggedMarker marker = UnloggedMarker.of(cluster.control().version(), isDecoded(cluster));
        // A slice's changes are logged when they are applied to its origin.
        if (SliceLog.isKeptIn(storage, dataDirectory)) {
            return new FollowerPlan(Fate.UNTOLD, marker, List.of());
        }
        List<String> warnings = new ArrayList<>();
        Fate fate = mode == WalMode.FULL ? Fate.REPLAY : withoutWal(storage, cluster, loggedTables, warnings);
        if (PtrackMap.exists(storage, dataDirectory)) {
            warnings.add("ptrack cannot see a job's changes, so the first change removes " + PtrackMap.PATH
                    + ". Take a full backup before the next PTRACK one.");
        }
        return new FollowerPlan(fate, marker, warnings);
    }

    public boolean logsPages() {
        return fate == Fate.REPLAY;
    }

    /** Backups that pick pages by their LSN know nothing of the marker, so they must find the changed ones. */
    public void prepare(PageStore store, Path walDirectory, ControlFile control) {
        if (fate == Fate.STOP) {
            store.stampWith(marker.endLsn(walDirectory, control));
        }
    }

    private static Fate withoutWal(Storage storage, Cluster cluster, boolean loggedTables, List<String> warnings) {
        if (cluster.control().walLevel() == 0) {
            return Fate.UNTOLD;
        }
        Path wal = cluster.layout().walDirectory();
        String signs = String.join("; ", ReplicationSigns.find(storage, cluster));
        if (!ShutdownCheckpoint.read(storage, wal, cluster.control()).isIntact()) {
            if (!signs.isEmpty()) {
                throw noWayToStop(wal, signs);
            }
            return Fate.UNTOLD;
        }
        // A few pages of pg_class are not worth a standby.
        if (!loggedTables) {
            return Fate.REPLAY;
        }
        if (!signs.isEmpty()) {
            warnings.add("No WAL is written for the tables, but " + signs
                    + ". Standbys, archive recovery and incremental backups will stop at this job."
                    + " Rebuild every standby and take a new full backup afterwards.");
        }
        return Fate.STOP;
    }

    private static boolean isDecoded(Cluster cluster) {
        return cluster.horizon().slots().stream().anyMatch(slot -> slot.logical() && !slot.invalidated());
    }

    private static ColdvacException noWayToStop(Path wal, String signs) {
        String message = wal + " is missing, so nothing could tell standbys and backups of a job without WAL, and "
                + signs + ". Copy the data directory again, with pg_wal.";
        return new ColdvacException(ErrorCode.WAL_UNAVAILABLE, message, null, null, wal.toString(), null);
    }
}
