package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.BloatedCluster;
import io.coldvac.testing.Engine;
import io.coldvac.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DryRunTest {
    @AutoClose
    private static final TestCluster BLOATED = BloatedCluster.create();

    @ParameterizedTest
    @CsvSource({"FULL, 1073741824", "NONE, 65536"})
    void reportsWhatARealRunThenDoesAndWritesNothing(WalMode wal, long workMem) {
        VacuumOptions options = VacuumOptions.builder()
                .wal(wal)
                .maintenanceWorkMemBytes(workMem)
                .build();
        try (TestCluster cluster = BLOATED.copy()) {
            Map<String, String> before = cluster.fingerprint();
            VacuumResult dry =
                    Engine.vacuum(cluster, options.toBuilder().dryRun(true).build(), "postgres", "t");
            assertThat(cluster.fingerprint()).isEqualTo(before);

            VacuumResult real = Engine.vacuum(cluster, options, "postgres", "t");
            assertThat(dry.relations())
                    .usingRecursiveComparison()
                    .ignoringFields("phaseMillis", "workersLaunched")
                    .isEqualTo(real.relations());
            assertThat(dry.io().bytesWritten()).isEqualTo(real.io().bytesWritten());
            if (wal == WalMode.FULL) {
                assertThat(dry.io().walBytes())
                        .isBetween(real.io().walBytes(), real.io().walBytes() * 11 / 10);
            }
        }
    }

    @Test
    void noticesAServerThatRanMeanwhile() {
        try (TestCluster cluster = BLOATED.copy()) {
            AtomicBoolean first = new AtomicBoolean(true);
            JobControl control = new JobControl();
            control.setThrottle((_, _, _) -> {
                if (first.getAndSet(false)) {
                    cluster.start().stop();
                }
                return 0;
            });
            VacuumOptions options = VacuumOptions.builder().dryRun(true).build();
            assertThatThrownBy(() -> Engine.attempt(cluster, options, control, "postgres", "t"))
                    .hasMessageContaining("started or changed during the dry run");
        }
    }

    @Test
    void aJobIsRefusedOnlyIfWhatItReallyNeedsDoesNotFit() {
        try (TestCluster cluster = BLOATED.copy()) {
            Map<String, String> before = cluster.fingerprint();
            assertThatThrownBy(() -> vacuumWithRoom(cluster, 20))
                    .isInstanceOfSatisfying(
                            ColdvacException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DISK_FULL))
                    .hasMessageContaining("WAL needs")
                    .hasMessageContaining("20 MB are free");
            assertThat(cluster.fingerprint()).isEqualTo(before);

            // Less than the worst case, but enough.
            assertThat(vacuumWithRoom(cluster, 50).relations().getFirst().deadItemsRemoved())
                    .isEqualTo(BloatedCluster.DEAD_ROWS);
        }
    }

    private static VacuumResult vacuumWithRoom(TestCluster cluster, long megabytes) {
        Storage storage = new ForwardingStorage(new FileStorage()) {
            @Override
            protected StorageFile wrap(StorageFile file) {
                return file;
            }

            @Override
            public long usableBytes(Path directory) {
                return megabytes << 20;
            }
        };
        VacuumRequest request = new VacuumRequest(
                Engine.location(cluster),
                "postgres",
                List.of("t"),
                VacuumOptions.builder().build());
        return new Vacuum(storage).run(request, new JobControl());
    }
}
