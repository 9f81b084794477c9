package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.testing.BloatedCluster;
import io.coldvac.testing.ColdStorage;
import io.coldvac.testing.Engine;
import io.coldvac.testing.TestCluster;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheBypassTest {
    @AutoClose
    private static final TestCluster BLOATED = BloatedCluster.create();

    @ParameterizedTest
    @CsvSource({"NONE, 1073741824", "NONE, 65536", "FULL, 1073741824"})
    void goingRoundTheCacheGivesTheSameBytesAndNeverOverlapsCachedIo(WalMode wal, long workMem) {
        VacuumOptions options = VacuumOptions.builder()
                .wal(wal)
                .maintenanceWorkMemBytes(workMem)
                .parallel(3)
                .build();
        try (TestCluster expected = BLOATED.copy();
                TestCluster actual = BLOATED.copy()) {
            Engine.vacuum(expected, options, "postgres", "t");
            ColdStorage storage = new ColdStorage(new FileStorage());

            VacuumResult result = new Vacuum(storage)
                    .run(
                            new VacuumRequest(Engine.location(actual), "postgres", List.of("t"), options),
                            new JobControl());

            assertThat(result.failures()).isEmpty();
            assertThat(storage.directBytes()).isGreaterThan(1000L * Page.BYTES);
            assertThat(storage.overlaps()).isEmpty();
            assertThat(actual.fingerprint().subMap("base/", "base0"))
                    .isEqualTo(expected.fingerprint().subMap("base/", "base0"));
        }
    }

    @Test
    void aFileThatWasJustCopiedIsNotCold() {
        try (TestCluster cluster = BLOATED.copy()) {
            Path heap = BloatedCluster.heapFile(cluster);
            cluster.fingerprint();

            assertThat(new FileStorage().isCold(heap)).isFalse();
            assertThat(new FileStorage().isCold(heap.resolveSibling("missing"))).isFalse();
        }
    }
}
