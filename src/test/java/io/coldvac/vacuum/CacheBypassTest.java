package io.coldvac.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.format.Page;
import io.coldvac.storage.FileStorage;
import io.coldvac.storage.ForwardingStorage;
import io.coldvac.storage.StorageFile;
import io.coldvac.testing.Engine;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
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
            ColdStorage storage = new ColdStorage();

            VacuumResult result = new Vacuum(storage)
                    .run(
                            new VacuumRequest(Engine.location(actual), "postgres", List.of("t"), options),
                            new JobControl());

            assertThat(result.failures()).isEmpty();
            assertThat(storage.directBytes.sum()).isGreaterThan(1000L * Page.BYTES);
            assertThat(storage.overlaps).isEmpty();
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

    /** Calls every file cold and the device quick, and watches for the mixture that the kernel does not support. */
    private static final class ColdStorage extends ForwardingStorage {
        final LongAdder directBytes = new LongAdder();
        final Set<Path> overlaps = ConcurrentHashMap.newKeySet();

        private final Map<Path, AtomicInteger> directWrites = new ConcurrentHashMap<>();
        private final Map<Path, AtomicInteger> cachedTransfers = new ConcurrentHashMap<>();

        /** The first direct read only times the device, and is answered at once whatever the disk is doing. */
        private final AtomicBoolean probed = new AtomicBoolean();

        ColdStorage() {
            super(new FileStorage());
        }

        @Override
        protected StorageFile wrap(StorageFile file) {
            return file;
        }

        @Override
        public boolean isCold(Path file) {
            return true;
        }

        @Override
        public StorageFile open(Path file, boolean writable) throws IOException {
            return new Watched(file, super.open(file, writable), false);
        }

        @Override
        public Optional<StorageFile> openDirect(Path file, boolean writable) throws IOException {
            Optional<StorageFile> real = super.openDirect(file, writable);
            return Optional.of(new Watched(file, real.isPresent() ? real.get() : super.open(file, writable), true));
        }

        private interface Transfer {
            void run() throws IOException;
        }

        private final class Watched implements StorageFile {
            private final Path path;
            private final StorageFile file;
            private final boolean direct;

            Watched(Path path, StorageFile file, boolean direct) {
                this.path = path;
                this.file = file;
                this.direct = direct;
            }

            @Override
            public void read(MemorySegment target, long position) throws IOException {
                if (!direct) {
                    watch(cachedTransfers, directWrites, () -> file.read(target, position));
                } else if (probed.getAndSet(true)) {
                    file.read(target, position);
                }
            }

            @Override
            public void write(MemorySegment source, long position) throws IOException {
                if (direct) {
                    directBytes.add(source.byteSize());
                    watch(directWrites, cachedTransfers, () -> file.write(source, position));
                } else {
                    watch(cachedTransfers, directWrites, () -> file.write(source, position));
                }
            }

            private void watch(Map<Path, AtomicInteger> own, Map<Path, AtomicInteger> other, Transfer transfer)
                    throws IOException {
                AtomicInteger running = own.computeIfAbsent(path, _ -> new AtomicInteger());
                running.incrementAndGet();
                if (other.computeIfAbsent(path, _ -> new AtomicInteger()).get() > 0) {
                    overlaps.add(path);
                }
                transfer.run();
                running.decrementAndGet();
            }

            @Override
            public long size() throws IOException {
                return file.size();
            }

            @Override
            public void setLength(long length) throws IOException {
                file.setLength(length);
            }

            @Override
            public void sync() throws IOException {
                file.sync();
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        }
    }
}
