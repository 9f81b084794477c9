package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumReport;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.BloatedCluster;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Engine;
import io.coldvac.testing.FakeTicker;
import io.coldvac.testing.TestCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressTest {
    private static final VacuumOptions SERIAL =
            VacuumOptions.builder().parallel(0).processToast(false).build();

    @AutoClose
    private static final TestCluster BLOATED = BloatedCluster.create();

    @Test
    void progressOnlyRisesThroughSeveralRounds() {
        List<TableProgress> seen = new ArrayList<>();
        List<Double> percents = new ArrayList<>();
        JobControl control = new JobControl();
        control.setThrottle((_, _, _) -> {
            seen.addAll(control.tables());
            percents.add(control.percent());
            return 0;
        });
        VacuumOptions options = SERIAL.toBuilder()
                .dryRun(true)
                .maintenanceWorkMemBytes(64 << 10)
                .build();
        RelationResult result = Engine.attempt(BLOATED, options, control, "postgres", "t")
                .relations()
                .getFirst();

        assertThat(result.indexRounds()).isGreaterThan(1);
        assertThat(percents).isSorted().endsWith(100.0);
        assertThat(seen)
                .extracting(TableProgress::phase)
                .containsSubsequence(
                        Phase.SCANNING_HEAP,
                        Phase.VACUUMING_INDEXES,
                        Phase.VACUUMING_HEAP,
                        Phase.SCANNING_HEAP,
                        Phase.FINAL_CLEANUP);
        assertThat(seen).allSatisfy(row -> {
            assertThat(row.heapBlksVacuumed()).isLessThanOrEqualTo(row.heapBlksScanned());
            assertThat(row.deadTupleBytes()).isLessThanOrEqualTo(row.maxDeadTupleBytes());
        });
        assertThat(seen.getLast().heapBlksScanned()).isEqualTo(result.pagesBefore());
        assertThat(seen.getLast().indexesProcessed()).isEqualTo(3);
        assertThat(control.tables()).isEmpty();
    }

    @Test
    void theEtaForgetsASlowStartThoughNobodyLookedMeanwhile() {
        FakeTicker clock = new FakeTicker();
        JobControl control = new JobControl(clock);
        List<Double> etas = new ArrayList<>();
        AtomicInteger runs = new AtomicInteger();
        control.setThrottle((_, _, _) -> {
            if (control.tablesTotal() > 0) {
                int run = runs.incrementAndGet();
                clock.run(List.of(() ->
                        clock.sleep(Duration.ofSeconds(run <= 3 ? 100_000 : 1).toNanos())));
                if (run == 25) {
                    etas.add(control.etaSeconds());
                    etas.add(control.tables().getFirst().etaSeconds());
                }
            }
            return 0;
        });
        Engine.attempt(BLOATED, SERIAL.toBuilder().dryRun(true).build(), control, "postgres", "t");

        assertThat(etas).hasSize(2).allSatisfy(eta -> assertThat(eta).isBetween(1.0, 5.0 * runs.get()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tablesSideBySideOnlyRiseAndKeepToTheWorkers(boolean full) {
        List<Double> percents = new ArrayList<>();
        List<Integer> workers = new ArrayList<>();
        JobControl control = new JobControl();
        control.setThrottle((_, _, _) -> {
            synchronized (percents) {
                percents.add(control.percent());
                workers.add(control.tables().stream()
                        .mapToInt(row -> row.workers().size())
                        .sum());
                workers.add(control.activeWorkers());
            }
            return 0;
        });
        VacuumOptions options = VacuumOptions.builder()
                .full(full)
                .wal(WalMode.NONE)
                .parallel(2)
                .maintenanceWorkMemBytes(full ? 64 << 20 : 64 << 10)
                .build();
        try (TestCluster cluster = BLOATED.copy()) {
            assertThat(Engine.attempt(cluster, options, control, "postgres", "t", "pg_proc")
                            .failures())
                    .isEmpty();
        }

        assertThat(percents).isSorted();
        assertThat(control.percent()).isEqualTo(100);
        assertThat(workers).contains(3).allMatch(threads -> threads <= 3);
    }

    @Test
    void theVacuumAfterAnalyzeGoesOnFromTheFirst() {
        JobControl control = new JobControl();
        Table table = Clusters.table(Clusters.open(BLOATED), "t");
        control.plan(1, 1000, true);
        control.end(new TableTracker(table, 1000, control), true);
        assertThat(control.percent()).isEqualTo(90);
        control.plan(1, 5000, false);
        assertThat(control.percent()).isEqualTo(90);
        control.end(new TableTracker(table, 5000, control), true);
        assertThat(control.percent()).isEqualTo(100);
    }

    @ParameterizedTest
    @EnumSource(names = {"SCANNING_HEAP", "VACUUMING_INDEXES", "VACUUMING_HEAP"})
    void aCancelledJobKeepsItsFinishedWorkAndTheNextOneEndsIt(Phase phase) {
        JobControl control = new JobControl();
        control.setThrottle((_, _, _) -> {
            if (control.tables().stream().anyMatch(row -> row.relname().equals("public.t") && row.phase() == phase)) {
                control.cancel();
            }
            return 0;
        });
        try (TestCluster cluster = BLOATED.copy()) {
            VacuumResult result = Engine.attempt(
                    cluster, SERIAL.toBuilder().freeze(true).build(), control, "postgres", "pg_proc", "t");
            assertThat(result.cancelled()).isTrue();
            assertThat(result.failures()).isEmpty();
            assertThat(result.relations())
                    .filteredOn(table -> !table.unfinished())
                    .extracting(RelationResult::name)
                    .containsExactly("pg_catalog.pg_proc");
            Engine.verify(cluster, "postgres", "t");

            List<RelationResult> rest =
                    Engine.vacuum(cluster, SERIAL, "postgres", "pg_proc", "t").relations();
            assertThat(rest.getFirst().frozenXidBefore())
                    .isEqualTo(result.relations().getFirst().frozenXidAfter());
            assertThat(rest.getLast().deadItemsRemoved() < BloatedCluster.DEAD_ROWS)
                    .isEqualTo(phase == Phase.VACUUMING_HEAP);
            assertThat(rest.getLast().tuplesRemaining()).isEqualTo(60_000);
            assertThat(cluster.start().sql("select count(*) from t")).isEqualToIgnoringWhitespace("60000");
        }
    }

    @Test
    void aNameCannotForgeALineOfTheReport() {
        try (TestCluster cluster = BLOATED.copy()) {
            String name = "\"a\nERROR:  b %s\"";
            cluster.start().sql("create table " + name + " as select 1 as a; delete from " + name);
            String report = VacuumReport.render(Engine.vacuum(cluster.stop(), SERIAL, "postgres", name));
            assertThat(report).contains("postgres.public.U&\"a\\000AERROR:  b %s\"", "tuples: 1 removed, 0 remain");
            assertThat(report.lines()).noneMatch(line -> line.startsWith("ERROR"));
        }
    }
}
