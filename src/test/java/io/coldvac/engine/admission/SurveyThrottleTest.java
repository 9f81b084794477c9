package io.coldvac.engine.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.work.Step;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SurveyThrottleTest {
    @Test
    void thePagesThatComeFromTheDeviceAreChargedAndTheWaitHasAName() {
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
            Set<Optional<Step>> shown = ConcurrentHashMap.newKeySet();
            work.setThrottle((read, _, _) -> {
                shown.add(work.step());
                return charged.addAndGet(read);
            });

            Consistency.requireNoFuturePage(
                    storage, cluster, cluster.select("postgres", List.of("pg_proc"), true), work);

            assertThat(charged).hasPositiveValue().hasValue(cold.toFile().length() / Page.BYTES);
            assertThat(shown).containsExactly(Optional.of(Step.CHECKING_FILES));
            assertThat(work.step()).isEmpty();
        }
    }
}
