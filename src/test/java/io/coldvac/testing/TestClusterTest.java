package io.coldvac.testing;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TestClusterTest {
    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void aCopySharesNothingWithItsOrigin(Postgres postgres) {
        try (TestCluster origin = TestCluster.create(postgres, false).start()) {
            origin.sql("create tablespace far location '%s'".formatted(origin.newDirectory("far")));
            origin.sql("create table t tablespace far as select 1 as n");
            var before = origin.stop().fingerprint();

            try (TestCluster copy = origin.copy()) {
                copy.setNextXid(5_000_000).start().crashDuring("insert into t values (2)");
                assertThat(copy.sql("select n, pg_current_xact_id() >= '5000000' from t; show data_checksums"))
                        .isEqualTo("1|t\noff");
                assertThat(copy.log()).contains("automatic recovery");
            }
            assertThat(origin.fingerprint()).isEqualTo(before);
        }
    }
}
