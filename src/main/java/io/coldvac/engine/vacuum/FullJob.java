package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.shrink.Planner;
import io.coldvac.engine.shrink.ShrinkPlan;
import io.coldvac.engine.shrink.Shrinker;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the tables of a job with {@code full} share, and the refusals that come before its first write. */
final class FullJob {
    final Planner planner;
    final Shrinker shrinker;
    private final List<Table> candidates;
    private final boolean processToast;

    /** Plans that wait for their TOAST table, by its database and OID. */
    private final Map<List<Integer>, ShrinkPlan> owners = new ConcurrentHashMap<>();

    FullJob(Storage storage, Cluster cluster, List<Table> tables, VacuumOptions options, JobControl control) {
        this.candidates = tables.stream()
                .filter(table -> Planner.obstacle(table).isEmpty())
                .toList();
        refuseSlice(cluster);
        if (options.wal() == WalMode.FULL && cluster.control().walLevel() > 0) {
            candidates.stream()
                    .filter(table -> table.file().logged())
                    .findFirst()
                    .ifPresent(table -> {
                        throw needsNoWal(table);
                    });
        }
        this.planner = new Planner(cluster, candidates);
        this.shrinker = new Shrinker(storage, cluster, options.scan(), control);
        this.processToast = options.processToast();
    }

    private static void refuseSlice(Cluster cluster) {
        if (cluster.slice().isPresent()) {
            throw new ColdvacException(
                    ErrorCode.INVALID_OPTION,
                    "full cannot run on a slice, whose changes have to be replayed on its origin page by page."
                            + " Shrink the whole data directory, or vacuum the slice without full.");
        }
    }

    private static ColdvacException needsNoWal(Table table) {
        return new ColdvacException(
                ErrorCode.INVALID_OPTION,
                "full needs wal: none (--wal none) for the logged table " + table.qualifiedName()
                        + ", because no standby could replay a move of its rows safely. Standbys, archive recovery and"
                        + " incremental backups then stop at this job, so rebuild the standbys and take a new full backup"
                        + " afterwards. To keep them, run VACUUM FULL on the started server instead.");
    }

    /** Plans ahead the tables that might not fit, and throws {@code DISK_FULL} for the first that does not. */
    void requireRoom(JobScope job) {
        for (Table table : candidates) {
            try {
                if (!shrinker.hasAmpleRoomFor(table)) {
                    new TableShrink(job, this, table, new TableTracker(table, 0, job.control()))
                            .plan()
                            .filter(ShrinkPlan::isWorthIt)
                            .flatMap(shrinker::lackOfRoom)
                            .ifPresent(refusal -> {
                                throw refusal;
                            });
                }
            } catch (ColdvacException e) {
                // Any other fault fails this table alone, in its turn.
                if (e.code() == ErrorCode.DISK_FULL || e.code() == ErrorCode.CANCELLED) {
                    throw e;
                }
            }
        }
    }

    /** For a table whose rows now refer to just the TOAST values that its plan found. */
    void keepForToast(Table owner, ShrinkPlan plan) {
        if (processToast && owner.toastOid() != 0) {
            owners.put(List.of(owner.database().oid(), owner.toastOid()), plan);
        }
    }

    @Nullable
    ShrinkPlan takeOwnerOf(Table toast) {
        return owners.remove(List.of(toast.database().oid(), toast.oid()));
    }
}
