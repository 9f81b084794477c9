package io.coldvac.engine.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ClassLayoutTest {
    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void aPgClassWithAnotherColumnIsRefusedUnchanged(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres).start()) {
            cluster.sql("""
                    create table t as select generate_series(1, 1000) id;
                    delete from t where id > 10;
                    update pg_class set relnatts = relnatts + 1 where oid = 'pg_class'::regclass""");
            Map<String, String> before = cluster.stop().fingerprint();

            assertThatThrownBy(
                            () -> Engine.vacuum(cluster, VacuumOptions.builder().build(), "postgres", "t"))
                    .hasMessageContainingAll("pg_class has", "columns", "own VACUUM");
            assertThat(cluster.fingerprint()).isEqualTo(before);
        }
    }
}
