package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.wal.WalWriter;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkloadTest {
    /** The smallest m and the shortest vectors put the most layers on a page. */
    @Test
    void theFootprintCoversTheRepairOfEveryLayerOfAnHnswIndex() {
        try (TestCluster origin = TestCluster.initdb(Postgres.withPgvector()).start()) {
            origin.sql("""
                    create extension vector;
                    create table t as select id, array[sin(id), cos(id * 1.7)]::vector(2) v from generate_series(1, 4000) id;
                    create index on t using hnsw (v vector_l2_ops) with (m = 2, ef_construction = 8);
                    delete from t where id % 3 = 0""");
            origin.stop();
            Storage storage = new FileStorage();
            VacuumOptions options = VacuumOptions.builder().build();
            VacuumRequest request = new VacuumRequest(Engine.location(origin), "postgres", List.of("t"), options);
            Cluster cluster = Admission.open(storage, Engine.location(origin));
            long pages = new Workload(storage, cluster, request, new JobControl())
                    .footprint(cluster.control())
                    .loggedPages();

            VacuumResult result = new Vacuum(storage).run(request, new JobControl());

            assertThat(result.failures()).isEmpty();
            assertThat(result.io().walBytes()).isPositive().isLessThan(WalWriter.estimateBytes(pages));
        }
    }
}
