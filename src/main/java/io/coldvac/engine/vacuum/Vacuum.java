package io.coldvac.engine.vacuum;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.admission.Assessment;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.custody.CatchUp;
import io.coldvac.engine.custody.FollowerPlan;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.RoomCheck;
import io.coldvac.engine.custody.StandingFence;
import io.coldvac.engine.custody.WriteSession;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.FrozenLimits;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.name.SqlName;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.wal.WalPreconditions;
import io.coldvac.engine.work.EngineThreads;
import io.coldvac.engine.work.IoSummary;
import io.coldvac.engine.xact.Horizon;
import java.util.ArrayList;
import java.util.List;

/** The engine's entry: one vacuum job on one stopped cluster, from admission to the lifted fence. */
public final class Vacuum {
    private final Storage storage;

    public Vacuum(Storage storage) {
        this.storage = storage;
    }

    /**
     * Returns when the result is durable. A cancellation is in the result, and so is a failure once there is work to report.
     *
     * @throws ColdvacException if the job is refused, or failed before it had done anything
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
        try (DirectoryLock _ = DirectoryLock.exclusive(storage, location.dataDirectory())) {
            control.guardWrite();
            List<String> warnings = new ArrayList<>();
            if (Recovery.recoverLocked(storage, location)) {
                warnings.add("An earlier job had been cut off. Its writes were recovered first.");
            }
            Assessment admitted = Admission.admit(storage, location);
            ControlFile controlFile = requireNonNull(admitted.control());
            ClusterVacuum vacuum = null;
            try (WriteSession session = WriteSession.begin(storage, location, controlFile, options.scan(), control)) {
                Cluster cluster = Cluster.open(storage, location, controlFile);
                Workload workload = Workload.checked(storage, cluster, request, control);
                FollowerPlan followers = planFor(request, cluster, workload);
                warnings.addAll(warningsFor(admitted, cluster, followers));
                new RoomCheck(storage, cluster)
                        .require(
                                workload,
                                followers.logsPages(),
                                () -> measure(request, cluster, workload, followers, control));
                PageStore store = session.openStore(followers, cluster.horizon()::xidFor);
                CatchUp catchUp = new CatchUp(storage, cluster);
                if (followers.logsPages()) {
                    catchUp.forecast(workload).ifPresent(control::warn);
                }
                vacuum = new ClusterVacuum(request, cluster, workload, store, control);
                FrozenLimits limits = vacuum.run();
                session.commit(limits);
                catchUp.verdict(control.io().summary().walBytes()).ifPresent(warnings::add);
                if (wasOverdue(cluster, limits)) {
                    warnings.add(
                            "The cluster's oldest ids have advanced. Run VACUUM pg_am once after you start it: that trims pg_xact"
                                    + (followers.fate() != FollowerPlan.Fate.UNTOLD
                                            ? "."
                                            : ", and without WAL it may be needed to lift a wraparound stop."));
                }
                return vacuum.result(warnings, began);
            } catch (RuntimeException | OutOfMemoryError e) {
                ColdvacException failure = StandingFence.explain(storage, location, e);
                if (vacuum == null || !vacuum.hasWorkToReport()) {
                    throw failure;
                }
                return vacuum.resultAfter(failure, storage, warnings, began);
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
        try (DirectoryLock _ = DirectoryLock.shared(storage, location.dataDirectory())) {
            Assessment admitted = Admission.admit(storage, location);
            ControlFile controlFile = requireNonNull(admitted.control());
            try {
                Cluster cluster = Cluster.open(storage, location, controlFile);
                Fence.rehearse(storage, location.dataDirectory());
                Workload workload = Workload.checked(storage, cluster, request, control);
                FollowerPlan followers = planFor(request, cluster, workload);
                if (followers.fate() != FollowerPlan.Fate.UNTOLD) {
                    WalPreconditions.check(
                            storage, location.dataDirectory(), cluster.layout().walDirectory(), controlFile);
                }
                ClusterVacuum vacuum = dryRun(request, cluster, workload, followers, control);
                List<String> warnings = warningsFor(admitted, cluster, followers);
                new CatchUp(storage, cluster)
                        .verdict(control.io().summary().walBytes())
                        .ifPresent(warnings::add);
                return vacuum.result(warnings, began);
            } finally {
                requireUnchanged(location, controlFile);
            }
        }
    }

    private ClusterVacuum dryRun(
            VacuumRequest request, Cluster cluster, Workload workload, FollowerPlan followers, JobControl control) {
        try (PageStore store = PageStore.dryRun(
                storage, cluster.control(), request.options().scan(), control, followers.logsPages())) {
            followers.prepare(store, cluster.layout().walDirectory(), cluster.control());
            ClusterVacuum vacuum = new ClusterVacuum(request, cluster, workload, store, control);
            vacuum.run();
            return vacuum;
        }
    }

    /** A dry run for the job's own use, which keeps out of its figures but follows its limits. */
    private IoSummary measure(
            VacuumRequest request, Cluster cluster, Workload workload, FollowerPlan followers, JobControl job) {
        JobControl control = new JobControl();
        control.follow(job);
        dryRun(request, cluster, workload, followers, control);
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

    private FollowerPlan planFor(VacuumRequest request, Cluster cluster, Workload workload) {
        boolean loggedTables =
                workload.items().stream().anyMatch(item -> item.table().file().logged());
        return FollowerPlan.of(storage, cluster, request.options().wal(), loggedTables);
    }

    private List<String> warningsFor(Assessment admitted, Cluster cluster, FollowerPlan followers) {
        List<String> warnings = new ArrayList<>(admitted.warnings());
        warnings.addAll(cluster.settings().warnings());
        for (Horizon.Hold hold : cluster.horizon().holds()) {
            if (hold.age() > TablePlan.FREEZE_MAX_AGE) {
                warnings.add("The cutoff for removing and freezing tuples is far in the past: " + hold
                        + ". If that is no longer needed, drop it and run the job again.");
            }
        }
        warnings.addAll(followers.warnings());
        return warnings;
    }
}
