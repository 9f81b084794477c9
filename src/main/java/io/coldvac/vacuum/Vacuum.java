package io.coldvac.vacuum;

import static java.util.Objects.requireNonNull;

import io.coldvac.cluster.Admission;
import io.coldvac.cluster.Assessment;
import io.coldvac.cluster.Cluster;
import io.coldvac.cluster.ClusterLocation;
import io.coldvac.cluster.Horizon;
import io.coldvac.cluster.SqlName;
import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import io.coldvac.format.ControlFile;
import io.coldvac.format.FrozenLimits;
import io.coldvac.format.Xids;
import io.coldvac.storage.ChangeLog;
import io.coldvac.storage.EngineThreads;
import io.coldvac.storage.Fence;
import io.coldvac.storage.ImageLock;
import io.coldvac.storage.IoSummary;
import io.coldvac.storage.PageStore;
import io.coldvac.storage.Storage;
import io.coldvac.wal.WalPreconditions;
import java.util.ArrayList;
import java.util.List;

/** The engine's entry: one vacuum job on one stopped cluster, from admission to the lifted fence. */
public final class Vacuum {
    private final Storage storage;

    public Vacuum(Storage storage) {
        this.storage = storage;
    }

    /**
     * Returns when the result is durable. A cancellation and the failures of single tables are in the result.
     *
     * @throws ColdvacException if the job is refused, or could not go on at all
     */
    public VacuumResult run(VacuumRequest request, JobControl control) {
        long began = System.nanoTime();
        Integer parallel = request.options().parallel();
        if (parallel != null) {
            control.suggestWorkerLimit((int) Math.min(Integer.MAX_VALUE, parallel + 1L));
        }
        request.options().tableParallel().keySet().forEach(SqlName::parse);
        return EngineThreads.call(
                control,
                () -> request.options().dryRun() ? rehearse(request, control, began) : write(request, control, began));
    }

    private VacuumResult write(VacuumRequest request, JobControl control, long began) {
        ClusterLocation location = request.location();
        VacuumOptions options = request.options();
        try (ImageLock _ = ImageLock.exclusive(storage, location.dataDirectory())) {
            control.guardWrite();
            List<String> warnings = new ArrayList<>();
            if (Recovery.recoverLocked(storage, location)) {
                warnings.add("An earlier job had been cut off. Its writes were recovered first.");
            }
            Assessment admitted = Admission.admit(storage, location);
            ControlFile controlFile = requireNonNull(admitted.control());
            try (WriteSession session =
                    WriteSession.begin(storage, location, controlFile, options.scan(), control, options.wal())) {
                Cluster cluster = Cluster.open(storage, location, controlFile);
                Workload workload = Workload.checked(storage, cluster, request, control);
                warnings.addAll(warningsFor(admitted, cluster, options));
                new RoomCheck(storage, cluster)
                        .require(workload, usesWal(request), () -> measure(request, cluster, workload, control));
                PageStore store = session.openStore(cluster.horizon()::xidFor);
                ClusterVacuum vacuum = new ClusterVacuum(request, cluster, workload, store, control);
                FrozenLimits limits = vacuum.run();
                session.commit(limits);
                if (wasOverdue(cluster, limits)) {
                    warnings.add(
                            "The cluster's oldest ids have advanced. Run VACUUM pg_am once after you start it: that trims pg_xact"
                                    + (usesWal(request)
                                            ? "."
                                            : ", and without WAL it may be needed to lift a wraparound stop."));
                }
                return vacuum.result(warnings, began);
            }
        }
    }

    /** Whether the limits moved by as much as would have forced an autovacuum. */
    private static boolean wasOverdue(Cluster cluster, FrozenLimits after) {
        FrozenLimits before = cluster.control().limits();
        return Xids.age(before.oldestXid(), after.oldestXid()) > TablePlan.FREEZE_MAX_AGE
                || Xids.age(before.oldestMultiXact(), after.oldestMultiXact()) > TablePlan.MULTIXACT_FREEZE_MAX_AGE;
    }

    /** A dry run raises no fence, so it can only find out afterwards whether a server was started. */
    private VacuumResult rehearse(VacuumRequest request, JobControl control, long began) {
        ClusterLocation location = request.location();
        try (ImageLock _ = ImageLock.shared(storage, location.dataDirectory())) {
            Assessment admitted = Admission.admit(storage, location);
            ControlFile controlFile = requireNonNull(admitted.control());
            try {
                Cluster cluster = Cluster.open(storage, location, controlFile);
                Fence.rehearse(storage, location.dataDirectory());
                if (usesWal(request)) {
                    WalPreconditions.check(
                            storage, location.dataDirectory(), cluster.layout().walDirectory(), controlFile);
                }
                ClusterVacuum vacuum =
                        dryRun(request, cluster, Workload.checked(storage, cluster, request, control), control);
                return vacuum.result(warningsFor(admitted, cluster, request.options()), began);
            } finally {
                requireUnchanged(location, controlFile);
            }
        }
    }

    private ClusterVacuum dryRun(VacuumRequest request, Cluster cluster, Workload workload, JobControl control) {
        try (PageStore store =
                PageStore.dryRun(storage, cluster.control(), request.options().scan(), control, usesWal(request))) {
            ClusterVacuum vacuum = new ClusterVacuum(request, cluster, workload, store, control);
            vacuum.run();
            return vacuum;
        }
    }

    /** A dry run for the job's own use, which keeps out of its figures but follows its limits. */
    private IoSummary measure(VacuumRequest request, Cluster cluster, Workload workload, JobControl job) {
        JobControl control = new JobControl();
        control.follow(job);
        dryRun(request, cluster, workload, control);
        return control.io().summary();
    }

    private void requireUnchanged(ClusterLocation location, ControlFile before) {
        Assessment now = Admission.assess(storage, location);
        if (!now.usable() || !before.equals(now.control())) {
            throw new ColdvacException(
                    ErrorCode.IMAGE_CHANGED,
                    "The cluster was started or changed during the dry run, so its figures mean nothing. Stop it and try again.");
        }
    }

    /** A slice has no WAL of its own: its changes are logged when they are applied to its origin. */
    private boolean usesWal(VacuumRequest request) {
        return request.options().wal() == WalMode.FULL
                && !ChangeLog.isKeptIn(storage, request.location().dataDirectory());
    }

    private List<String> warningsFor(Assessment admitted, Cluster cluster, VacuumOptions options) {
        List<String> warnings = new ArrayList<>(admitted.warnings());
        warnings.addAll(cluster.settings().warnings());
        for (Horizon.Hold hold : cluster.horizon().holds()) {
            if (hold.age() > TablePlan.FREEZE_MAX_AGE) {
                warnings.add("The cutoff for removing and freezing tuples is far in the past: " + hold
                        + ". If that is no longer needed, drop it and run the job again.");
            }
        }
        if (options.wal() == WalMode.NONE
                && !ChangeLog.isKeptIn(storage, cluster.layout().dataDirectory())) {
            for (String sign : ReplicationSigns.find(storage, cluster)) {
                warnings.add("No WAL is written, but " + sign
                        + ". Rebuild every standby and take a new full backup afterwards.");
            }
        }
        return warnings;
    }
}
