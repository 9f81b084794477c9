package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Database;
import io.coldvac.engine.catalog.Selection;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.check.CheckRun;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.engine.xact.Horizon;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** Measures the tables and indexes of a stopped cluster, and writes nothing. */
public final class Inspector {
    /** The share of the JVM's heap that the dead slots of all tables in hand may take. */
    private static final int MEMORY_SHARE = 4;

    private final Storage storage;

    public Inspector(Storage storage) {
        this.storage = storage;
    }

    /** A damaged table is among the result's failures, and the others are measured. Throws if it is cancelled. */
    public InspectResult run(CheckRequest request, WorkControl control, CheckProgress progress) {
        return CheckRun.call(storage, request, control, progress, run -> {
            Selection selection = run.select();
            List<Table> tables = selection.tables();
            Map<Database, Definitions> definitions = Definitions.read(run, tables);
            SortedMap<Integer, Measured> measured = new ConcurrentSkipListMap<>();
            SortedMap<Integer, ColdvacException> failed = new ConcurrentSkipListMap<>();
            run.forEach(tables, i -> {
                try {
                    Table table = tables.get(i);
                    long memoryBytes = Runtime.getRuntime().maxMemory() / MEMORY_SHARE / control.workerLimit();
                    Definitions known = definitions.getOrDefault(table.database(), Definitions.UNKNOWN);
                    measured.put(i, new TableSurvey(run, table, known).measure(memoryBytes));
                } catch (ColdvacException e) {
                    control.checkCancelled();
                    failed.put(i, e);
                }
            });
            List<ColdvacException> failures = new ArrayList<>(selection.failures());
            failures.addAll(failed.values());
            return new InspectResult(
                    BloatRanking.of(
                            List.copyOf(measured.values()),
                            run.cluster.control().walLevel() == 0),
                    memberSpace(run),
                    horizon(run.cluster),
                    databases(run.cluster),
                    measured.values().stream().map(Measured::figures).toList(),
                    run.warnings(),
                    failures,
                    run.io(),
                    run.elapsedMillis());
        });
    }

    private static InspectResult.HorizonFigures horizon(Cluster cluster) {
        int nextXid = cluster.control().nextXid();
        Horizon horizon = cluster.horizon();
        return new InspectResult.HorizonFigures(
                cluster.control().nextFullXid(),
                Xids.age(horizon.dataXid(), nextXid),
                Xids.age(horizon.catalogXid(), nextXid),
                horizon.holds().stream().map(Horizon.Hold::toString).toList());
    }

    private static List<InspectResult.DatabaseFigures> databases(Cluster cluster) {
        ControlFile control = cluster.control();
        return cluster.databases().stream()
                .map(database -> new InspectResult.DatabaseFigures(
                        database.name(),
                        Xids.age(database.frozenXid(), control.nextXid()),
                        Xids.age(database.minMultiXact(), control.nextMultiXact())))
                .toList();
    }

    private static InspectResult.@Nullable MemberSpace memberSpace(CheckRun run) {
        try {
            long members = run.cluster.transactions().multiXactMembers();
            return new InspectResult.MemberSpace(
                    members, 100.0 * members / run.cluster.transactions().multiXactMemberSpace());
        } catch (ColdvacException e) {
            run.warn("The multixact members cannot be counted. " + e.getMessage());
            return null;
        }
    }
}
