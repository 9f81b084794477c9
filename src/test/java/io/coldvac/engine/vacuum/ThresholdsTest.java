package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.BloatedCluster;
import io.coldvac.testing.Engine;
import io.coldvac.testing.TestCluster;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ThresholdsTest {
    private static final VacuumOptions DEFAULTS =
            VacuumOptions.builder().processToast(false).build();

    @Test
    void ageDecidesBetweenNormalAggressiveAndFailsafe() {
        try (TestCluster young = BloatedCluster.create("vacuum_failsafe_age=300000000")) {
            try (TestCluster cluster = young.copy().setNextXid(160_000_000)) {
                RelationResult result = Engine.vacuum(cluster, DEFAULTS, "postgres", "t")
                        .relations()
                        .getFirst();
                assertThat(result.mode()).isEqualTo("aggressive");
                assertThat(result.tuplesFrozen()).isEqualTo(60_000);
                assertThat(result.frozenXidAfter()).isEqualTo(160_000_000);
            }
            try (TestCluster cluster = young.copy().setNextXid(310_000_000)) {
                AtomicInteger throttled = new AtomicInteger();
                JobControl control = new JobControl();
                control.setThrottle((_, dirtied, _) -> throttled.addAndGet(dirtied));
                VacuumResult job = Engine.attempt(cluster, DEFAULTS, control, "postgres", "t");
                RelationResult result = job.relations().getFirst();
                assertThat(result.mode()).isEqualTo("failsafe");
                assertThat(job.warnings()).anyMatch(warning -> warning.contains("failsafe"));
                assertThat(throttled).hasValue(0);
                assertThat(result.indexRounds()).isZero();
                assertThat(result.deadItemsKept()).isEqualTo(BloatedCluster.DEAD_ROWS);
                assertThat(result.frozenXidAfter()).isEqualTo(310_000_000);
                Engine.verify(cluster, "postgres", "t");
            }
            young.start()
                    .sql(
                            "alter table t set (vacuum_index_cleanup = off, vacuum_truncate = no, autovacuum_freeze_min_age = 0)");
            RelationResult byOptions = Engine.vacuum(young.stop(), DEFAULTS, "postgres", "t")
                    .relations()
                    .getFirst();
            assertThat(byOptions.mode()).isEqualTo("normal");
            assertThat(byOptions.indexSkipReason()).isEqualTo("index cleanup is off");
            assertThat(byOptions.tuplesFrozen()).isEqualTo(60_000);
            RelationResult overridden = Engine.vacuum(
                            young,
                            DEFAULTS.toBuilder().indexCleanup(IndexCleanup.ON).build(),
                            "postgres",
                            "t")
                    .relations()
                    .getFirst();
            assertThat(overridden.deadItemsRemoved()).isEqualTo(BloatedCluster.DEAD_ROWS);
            assertThat(overridden.pagesAfter()).isEqualTo(overridden.pagesBefore());
        }
    }
}
