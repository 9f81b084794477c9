package io.coldvac.engine.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SurveyThrottleTest {
    @Test
    void thePagesThatComeFromTheDeviceAreCharged() {
        try (TestCluster stopped = TestCluster.create(Postgres.newest())) {
            Cluster cluster = Clusters.open(stopped);
            Path cold = Clusters.table(cluster, "pg_proc").file().path();
            Storage storage = new ForwardingStorage(new FileStorage()) {
                @Override
                protected StorageFile wrap(StorageFile file) {
                    return file;
                }

                @Override
                public boolean isCold(Path file) {
                    return file.equals(cold);
                }
            };
            AtomicLong charged = new AtomicLong();
            WorkControl work = new WorkControl();
            work.setThrottle((read, _, _) -> charged.addAndGet(read));

            Consistency.requireNoFuturePage(
                    storage, cluster, cluster.select("postgres", List.of("pg_proc"), true), work);

            assertThat(charged).hasPositiveValue().hasValue(cold.toFile().length() / Page.BYTES);
        }
    }
}
