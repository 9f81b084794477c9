package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.BloatedCluster;
import io.coldvac.testing.ColdStorage;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Power cuts in a job that writes round the system's cache, which the specimen's tables are too small for. Such a write
 * is as unsafe as any other until it is synced, since the device has a cache too.
 */
class CacheBypassCrashTest {
    private static final int POINTS = Effort.ALL_FAULTS ? 40 : 4;
    private static final List<String> TABLES = List.of("t");
    private static final CheckRequest SCOPE =
            new CheckRequest(SimulatedStorage.LOCATION, "postgres", TABLES, ScanOptions.DEFAULT);

    @AutoClose
    private static final TestCluster BLOATED = BloatedCluster.create();

    @ParameterizedTest
    @EnumSource(WalMode.class)
    void recoveryLosesNothingAndSuccessIsDurable(WalMode wal) {
        SplittableRandom random = new SplittableRandom(Effort.SEED);
        SimulatedStorage storage =
                SimulatedStorage.load(BLOATED.dataDirectory()).inMemory(false);
        Census before = Census.take(storage, SCOPE);
        List<RandomMoment> moments = Stream.generate(() -> new RandomMoment(storage, random.split()))
                .limit(POINTS)
                .toList();
        ColdStorage cold = new ColdStorage(
                withDirectIo(storage.observe(0, operation -> moments.forEach(moment -> moment.before(operation)))));

        vacuum(cold, wal);

        assertThat(cold.directBytes()).isGreaterThan(1000L * Page.BYTES);
        SimulatedStorage finished = storage.afterPowerCut(Loss.ALL, random);
        Census after = soundCensus(finished);
        assertThat(after.rows()).isEqualTo(before.rows());
        assertThat(Census.take(storage, SCOPE).indexesShortOf(after))
                .as("indexes whose dead entries came back")
                .isEmpty();
        for (RandomMoment moment : moments) {
            SimulatedStorage injured = moment.afterPowerCut().orElseThrow();
            Recovery.recover(injured, SimulatedStorage.LOCATION);
            Census recovered = soundCensus(injured.afterPowerCut(Loss.ALL, random));
            assertThat(recovered.rows()).isEqualTo(before.rows());
            assertThat(recovered.indexesShortOf(after))
                    .as("indexes that lost an entry of a live row")
                    .isEmpty();
        }
    }

    /** The simulation has one kind of write, which a power cut can lose until it is synced. */
    private static Storage withDirectIo(Storage simulated) {
        return new ForwardingStorage(simulated) {
            @Override
            protected StorageFile wrap(StorageFile file) {
                return file;
            }

            @Override
            public Optional<StorageFile> openDirect(Path file, boolean writable) throws IOException {
                return Optional.of(open(file, writable));
            }
        };
    }

    private static void vacuum(Storage storage, WalMode wal) {
        VacuumOptions options = VacuumOptions.builder().wal(wal).parallel(2).build();
        VacuumRequest request = new VacuumRequest(SimulatedStorage.LOCATION, "postgres", TABLES, options);
        assertThat(new Vacuum(storage).run(request, new JobControl()).failures())
                .isEmpty();
    }

    private static Census soundCensus(Storage storage) {
        assertThat(new Verifier(storage).run(SCOPE, new WorkControl()).findings())
                .isEmpty();
        return Census.take(storage, SCOPE);
    }
}
