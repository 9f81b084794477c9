package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.BloatedCluster;
import io.coldvac.testing.Engine;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.TestCluster;
import java.util.Map;
import java.util.SortedMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParallelismTest {
    @AutoClose
    private static final TestCluster BLOATED = BloatedCluster.create();

    @ParameterizedTest
    @CsvSource({"NONE, 1073741824", "NONE, 65536", "FULL, 1073741824", "FULL, 65536"})
    void thirtyTwoWorkersWriteTheSameBytesAsOne(WalMode wal, long workMem) {
        VacuumOptions serial = VacuumOptions.builder()
                .wal(wal)
                .maintenanceWorkMemBytes(workMem)
                .parallel(0)
                .build();
        try (TestCluster one = BLOATED.copy();
                TestCluster many = BLOATED.copy()) {
            RelationResult alone = vacuum(one, serial);
            RelationResult together = vacuum(
                    many, serial.toBuilder().parallel(31).heapVacuumWorkers(31).build());

            assertThat(alone.indexRounds() > 1).isEqualTo(workMem == VacuumOptions.MIN_WORK_MEM_BYTES);
            assertThat(alone.workersLaunched()).isZero();
            assertThat(together.workersLaunched()).isGreaterThan(2).isLessThanOrEqualTo(together.workersPlanned());
            assertThat(together.tuplesRemoved()).isEqualTo(alone.tuplesRemoved());
            assertThat(together.deadItemsRemoved()).isEqualTo(BloatedCluster.DEAD_ROWS);
            assertThat(FileTrees.pageContents(many.dataDirectory()))
                    .isNotEmpty()
                    .isEqualTo(FileTrees.pageContents(one.dataDirectory()));
            if (wal == WalMode.NONE) {
                assertThat(relationFiles(many)).isEqualTo(relationFiles(one));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 1, 0", "100, 16, 5, 1048576", "1000000, 64, 64, 524288"})
    void chunksReadsAndBuffersDoNotChangeTheResult(int chunk, int concurrency, int combine, long buffers) {
        VacuumOptions usual = VacuumOptions.builder()
                .wal(WalMode.NONE)
                .parallel(3)
                .heapVacuumWorkers(1)
                .build();
        try (TestCluster expected = BLOATED.copy();
                TestCluster actual = BLOATED.copy()) {
            vacuum(expected, usual);
            vacuum(
                    actual,
                    usual.toBuilder()
                            .scan(new ScanOptions(chunk, concurrency, combine, buffers))
                            .build());
            assertThat(relationFiles(actual)).isEqualTo(relationFiles(expected));
        }
    }

    @Test
    void aTablesOwnCapSwitchesWorkersOffAndSmallTablesGetNone() {
        VacuumOptions options = VacuumOptions.builder().parallel(4).dryRun(true).build();
        VacuumResult capped = Engine.vacuum(
                BLOATED,
                options.toBuilder()
                        .tableParallel(Map.of("PUBLIC.T", 0, "nowhere", 1))
                        .build(),
                "postgres",
                "t");
        assertThat(capped.relations().getFirst().workersPlanned()).isZero();
        assertThat(capped.warnings())
                .filteredOn(warning -> warning.contains("tableParallel"))
                .singleElement()
                .asString()
                .contains("nowhere");
        assertThat(Engine.vacuum(BLOATED, options, "postgres", "pg_am")
                        .relations()
                        .getFirst()
                        .workersPlanned())
                .isZero();
    }

    @Test
    void workersJoinAScanWhenTheLimitRises() {
        JobControl control = new JobControl();
        control.setWorkerLimit(1);
        control.setThrottle((_, _, _) -> {
            if (control.tables().stream().anyMatch(table -> table.heapBlksScanned() > 0)) {
                control.setWorkerLimit(3);
            }
            return 0;
        });
        VacuumOptions options = VacuumOptions.builder()
                .dryRun(true)
                .indexCleanup(IndexCleanup.OFF)
                .build();
        assertThat(Engine.attempt(BLOATED, options, control, "postgres", "t")
                        .relations()
                        .getFirst()
                        .workersLaunched())
                .isEqualTo(2);
        assertThat(control.activeWorkers()).isOne();
    }

    private static RelationResult vacuum(TestCluster cluster, VacuumOptions options) {
        return Engine.vacuum(cluster, options, "postgres", "t").relations().getFirst();
    }

    private static Map<String, String> relationFiles(TestCluster cluster) {
        SortedMap<String, String> files = cluster.fingerprint().subMap("base/", "base0");
        assertThat(files).isNotEmpty();
        return files;
    }
}
