package io.coldvac.service.job.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void theClustersLimitsApplyWhereThePolicyIsSilent() {
        VacuumOptions silent = VacuumOptions.builder().build();
        try (TestCluster server = TestCluster.create(Postgres.version(19)).start()) {
            server.sql("""
                    create table "Serial" (id int) with (autovacuum_parallel_workers = 0);
                    create table two (id int) with (autovacuum_parallel_workers = 2);
                    create table unset (id int) with (autovacuum_parallel_workers = -1);
                    """);
            assertThat(workers(server.stop()).fillIn(silent).parallel()).isNull();

            Workers workers = workers(server.configure("autovacuum_max_parallel_workers = 3"));
            assertThat(workers.fillIn(silent).parallel()).isEqualTo(3);
            assertThat(workers.fillIn(silent).tableParallel())
                    .isEqualTo(Map.of("public.\"Serial\"", 0, "public.two", 2));

            VacuumOptions own = workers.fillIn(silent.toBuilder()
                    .parallel(8)
                    .tableParallel(Map.of("two", 5))
                    .build());
            assertThat(own.parallel()).isEqualTo(8);
            assertThat(own.tableParallel()).isEqualTo(Map.of("public.\"Serial\"", 0, "two", 5));
        }
    }

    private static Workers workers(TestCluster stopped) {
        Cluster cluster = Clusters.open(stopped);
        return Workers.of(cluster, cluster.select("postgres", List.of(), true).tables());
    }
}
