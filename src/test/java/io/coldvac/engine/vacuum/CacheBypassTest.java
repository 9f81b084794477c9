package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.DirectIo;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.BloatedCluster;
import io.coldvac.testing.ColdStorage;
import io.coldvac.testing.Engine;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheBypassTest {
    @AutoClose
    private static final TestCluster BLOATED = BloatedCluster.create();

    private static final String ADVICE =
            "direct I/O (the build directory must be on a disk that has it, as ext4 and XFS do)";

    /** The other tests' scratch space is in memory, where there is no cache to go round. */
    @TempDir(factory = InBuildDirectory.class)
    Path disk;

    static final class InBuildDirectory implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
                throws IOException {
            return Files.createTempDirectory(Path.of("target").toRealPath(), "direct-io");
        }
    }

    @ParameterizedTest
    @CsvSource({"NONE, 1073741824", "NONE, 65536", "FULL, 1073741824"})
    void goingRoundTheCacheGivesTheSameBytesAndNeverOverlapsCachedIo(WalMode wal, long workMem) {
        VacuumOptions options = VacuumOptions.builder()
                .wal(wal)
                .maintenanceWorkMemBytes(workMem)
                .parallel(3)
                .build();
        Path data = disk.resolve("data");
        FileTrees.copy(BLOATED.dataDirectory(), data);
        ColdStorage storage = new ColdStorage(new FileStorage());

        VacuumResult result = new Vacuum(storage)
                .run(new VacuumRequest(ClusterLocation.of(data), "postgres", List.of("t"), options), new JobControl());

        assertThat(result.failures()).isEmpty();
        assertThat(storage.directBytes()).as(ADVICE).isGreaterThan(1000L * Page.BYTES);
        assertThat(storage.overlaps()).isEmpty();
        try (TestCluster expected = BLOATED.copy();
                TestCluster actual = TestCluster.copyOf(BLOATED.postgres(), data)) {
            Engine.vacuum(expected, options, "postgres", "t");
            assertThat(FileTrees.pageContents(actual.dataDirectory()))
                    .isEqualTo(FileTrees.pageContents(expected.dataDirectory()));
        }
    }

    @Test
    void directTransfersLeaveNothingInTheSystemsCache() throws IOException {
        FileStorage storage = new FileStorage();
        Path path = Files.createFile(disk.resolve("file"));
        byte[] bytes = new byte[1 << 20];
        new Random(1).nextBytes(bytes);
        Optional<StorageFile> direct = storage.openDirect(path, true);
        assertThat(direct).as(ADVICE).isPresent();
        try (Arena arena = Arena.ofConfined();
                StorageFile file = direct.orElseThrow()) {
            MemorySegment memory = arena.allocate(bytes.length, DirectIo.ALIGNMENT);
            file.write(memory.copyFrom(MemorySegment.ofArray(bytes)), 0);
            file.read(memory.fill((byte) 0), 0);
            assertThat(memory.toArray(ValueLayout.JAVA_BYTE)).isEqualTo(bytes);
        }

        assertThat(storage.isCold(path)).as(ADVICE).isTrue();
        assertThat(path).hasBinaryContent(bytes);
        assertThat(storage.isCold(path)).isFalse();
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
