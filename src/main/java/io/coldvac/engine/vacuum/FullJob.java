package io.coldvac.engine.vacuum;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.shrink.EarlyIndexes;
import io.coldvac.engine.shrink.Planner;
import io.coldvac.engine.shrink.RoomForecast;
import io.coldvac.engine.shrink.Shrinker;
import io.coldvac.engine.shrink.SmallTables;
import io.coldvac.engine.shrink.plan.ShrinkPlan;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the tables of a job with {@code full} share, and the refusals that come before its first write. */
final class FullJob {
    static final String WOULD_BE_REFUSED = "A real job would be refused. ";

    final Planner planner;
    final Shrinker shrinker;
    final SmallTables smallTables;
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
        this.smallTables = new SmallTables(shrinker);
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

    /**
     * Splits the job's units into rounds that run one after another: first all tables that fit the disks as they are,
     * then each that needs the room which those give back. Throws {@code DISK_FULL}, or in a dry run warns of it.
     */
    List<List<List<Workload.Item>>> rounds(JobScope job, List<List<Workload.Item>> units, Consumer<String> warnings) {
        List<Table> late = latecomers(job, warnings);
        if (late.isEmpty()) {
            return List.of(units);
        }
        List<List<List<Workload.Item>>> rounds = new ArrayList<>();
        rounds.add(only(units, table -> !late.contains(table)));
        late.forEach(table -> rounds.add(only(units, table::equals)));
        return rounds;
    }

    private static List<List<Workload.Item>> only(List<List<Workload.Item>> units, Predicate<Table> wanted) {
        return units.stream()
                .map(unit ->
                        unit.stream().filter(item -> wanted.test(item.table())).toList())
                .filter(unit -> !unit.isEmpty())
                .toList();
    }

    /** Plans ahead the tables that might not fit, and if one does not, all others too, for what they give back. */
    private List<Table> latecomers(JobScope job, Consumer<String> warnings) {
        Map<Boolean, List<Table>> byAmpleRoom =
                candidates.stream().collect(Collectors.partitioningBy(shrinker::hasAmpleRoomFor));
        RoomForecast forecast = new RoomForecast(shrinker);
        requireNonNull(byAmpleRoom.get(false))
                .forEach(table -> planAhead(job, table).ifPresent(forecast::add));
        if (!forecast.allFitAtOnce()) {
            requireNonNull(byAmpleRoom.get(true))
                    .forEach(table -> planAhead(job, table).ifPresent(forecast::add));
        }
        try {
            return forecast.latecomers();
        } catch (ColdvacException refusal) {
            if (job.store().writes()) {
                throw refusal;
            }
            warnings.accept(WOULD_BE_REFUSED + refusal.getMessage());
            return List.of();
        }
    }

    private Optional<ShrinkPlan> planAhead(JobScope job, Table table) {
        try (EarlyIndexes none = shrinker.earlyIndexes(table, job.store(), false)) {
            return new TableShrink(job, this, table, new TableTracker(table, 0, job.control()))
                    .plan(none)
                    .filter(ShrinkPlan::isWorthIt);
        } catch (ColdvacException e) {
            if (e.code() == ErrorCode.CANCELLED) {
                throw e;
            }
            // Any other fault fails this table alone, in its turn.
            return Optional.empty();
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
