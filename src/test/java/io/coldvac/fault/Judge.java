package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.inspect.InspectResult;
import io.coldvac.engine.inspect.Inspector;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.verify.VerifyResult;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Knows what a scenario's job does when nothing goes wrong, and judges what a fault has left against that. */
final class Judge {
    private static final Map<Scenario, Judge> MADE = new ConcurrentHashMap<>();

    /** Each pair is a table and a condition that one of its indexes serves. */
    private static final Map<String, String> PROBES = Map.of(
            "with_btree", "k > ''",
            "with_hash", "k = 1",
            "with_gin", "k @> '{0}'",
            "with_gist", "k <@ box '(-1,-1),(900,900)'",
            "with_spgist", "k <@ box '(-1,-1),(900,900)'",
            "with_bloom", "k = 7",
            "churned", "id < 900",
            "unlogged_rows", "id < 1900",
            "settled", "id < 2900");

    final VacuumResult cleanResult;
    final SimulatedStorage cleanStorage;
    final List<Operation> operations = new ArrayList<>();

    private final Scenario scenario;
    private final Census before;
    private final Census after;

    private Judge(Scenario scenario) {
        this.scenario = scenario;
        SimulatedStorage storage = scenario.storage();
        this.before = Census.take(storage, scenario.scope());
        this.cleanResult = scenario.run(storage.observe(0, operations::add));
        assertThat(cleanResult.failures()).isEmpty();
        assertThat(storage.openHandles()).isEmpty();
        this.cleanStorage = storage.copy();
        this.after = Census.take(cleanStorage, scenario.scope());
    }

    static Judge of(Scenario scenario) {
        return MADE.computeIfAbsent(scenario, Judge::new);
    }

    int count(Predicate<Operation> kind) {
        return (int) operations.stream().filter(kind).count();
    }

    /** Recovers, and demands a sound cluster that a further power cut would not harm. */
    SimulatedStorage recoverAndJudge(SimulatedStorage injured) {
        Recovery.recover(injured, SimulatedStorage.LOCATION);
        assertThat(injured.openHandles()).isEmpty();
        assertThat(Fence.hasTraces(injured, SimulatedStorage.DATA_DIRECTORY))
                .as("traces of the job")
                .isFalse();
        assertThat(injured.content("postmaster.pid")).isEmpty();
        return judgeDurableState(injured);
    }

    /** Demands that what is on the device, with the cache lost, be open to PostgreSQL and sound. */
    SimulatedStorage judgeDurableState(SimulatedStorage storage) {
        SimulatedStorage durable = storage.afterPowerCut(Loss.ALL, new SplittableRandom(0));
        VerifyResult verdict = new Verifier(durable).run(scenario.scope(), new WorkControl());
        assertThat(verdict.findings()).isEmpty();
        assertThat(verdict.warnings()).isEmpty();
        Census census = Census.take(durable, scenario.scope());
        assertThat(census.rows()).as("live rows").isEqualTo(before.rows());
        assertThat(census.indexesShortOf(after))
                .as("indexes that lost an entry of a live row")
                .isEmpty();
        return durable;
    }

    /** Demands that no work be left to do. */
    void requireFinished(SimulatedStorage storage) {
        Census census = Census.take(storage, scenario.scope());
        assertThat(after.indexesShortOf(census)).as("indexes with dead entries").isEmpty();
        InspectResult figures = new Inspector(storage)
                .run(
                        new CheckRequest(SimulatedStorage.LOCATION, "postgres", Specimen.TABLES, ScanOptions.DEFAULT),
                        new WorkControl(),
                        new CheckProgress());
        assertThat(figures.relations())
                .allSatisfy(table -> assertThat(table.deadTupleCount() + table.deadItems())
                        .as(table.name())
                        .isZero());
    }

    /** Runs the job again, as a user would, and demands that it finish the work. */
    void finishAndJudge(SimulatedStorage injured) {
        assertThat(scenario.runAgain(injured).failures()).isEmpty();
        assertThat(injured.openHandles()).isEmpty();
        requireFinished(judgeDurableState(injured));
    }

    /** Has PostgreSQL read the WAL and every row, check its own structures, and reuse the freed slots. */
    void askPostgres(SimulatedStorage recovered) {
        try (Scratch scratch = Scratch.create()) {
            recovered.save(scratch.resolve("data"));
            try (TestCluster cluster = TestCluster.copyOf(scenario.postgres(), scratch.resolve("data"))) {
                requireUnbrokenWal(cluster, recovered);
                assertThat(Specimen.rowsOf(cluster.start()))
                        .isEqualTo(scenario.specimen().rows());
                cluster.tool(
                        "pg_amcheck",
                        "--heapallindexed",
                        "--parent-check",
                        "--schema=public",
                        "--table=pg_class",
                        "postgres");
                assertThat(cluster.sql(probes())).isEmpty();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void requireUnbrokenWal(TestCluster cluster, SimulatedStorage recovered) {
        long first =
                ControlFile.parse(scenario.storage().bytes(ControlFile.PATH)).checkpointLsn();
        long last = ControlFile.parse(recovered.bytes(ControlFile.PATH)).checkpointLsn();
        String records = cluster.tryTool("pg_waldump", "--rmgr=XLOG", "--start=0/%X".formatted(first))
                .out();
        assertThat(records.lines().toList().getLast()).contains("CHECKPOINT_SHUTDOWN", "redo 0/%X;".formatted(last));
    }

    /** A script that prints a line for each fault. A stale entry shows only once its slot holds another row. */
    private static String probes() {
        StringBuilder script = new StringBuilder();
        PROBES.forEach((table, condition) -> script.append("""
                select 'not all-visible: %1$s' from pg_check_visible('%1$s');
                select 'not all-frozen: %1$s' from pg_check_frozen('%1$s');
                insert into %1$s (id) select g from generate_series(100001, 103000) g;
                set enable_seqscan = on; set enable_indexscan = off; set enable_bitmapscan = off;
                select count(*) as rows, count(*) filter (where %2$s) as hits from %1$s \\gset
                set enable_seqscan = off; set enable_indexscan = on; set enable_bitmapscan = on;
                select 'the index of %1$s finds other rows' from %1$s where %2$s having count(id) <> :hits;
                """.formatted(table, condition)));
        return script.toString();
    }
}
