package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Power cuts in a job whose WAL has compressed images, and records that set PD_ALL_VISIBLE without any. */
class SmallRecordsCrashTest {
    private static final List<String> TABLES = List.of("t");
    private static final CheckRequest SCOPE =
            new CheckRequest(SimulatedStorage.LOCATION, "postgres", TABLES, ScanOptions.DEFAULT);

    @ParameterizedTest
    @CsvSource({Postgres.OLDEST + ", on", Postgres.NEWEST + ", lz4", Postgres.NEWEST + ", zstd", "19, pglz"})
    void noPageIsLostAndTheMapIsNeverAheadOfTheHeap(int major, String method) {
        SimulatedStorage storage;
        try (TestCluster cluster = TestCluster.create(Postgres.version(major), false, "wal_compression = " + method)) {
            cluster.start().sql("""
                    create table t (id int primary key, pad text);
                    insert into t select g, repeat('x', 90) from generate_series(1, 5000) g;
                    delete from t where id <= 1000 and id % 3 = 0""");
            storage = SimulatedStorage.load(cluster.stop().dataDirectory()).inMemory(false);
        }
        Census before = Census.take(storage, SCOPE);
        List<SimulatedStorage> moments = new ArrayList<>();
        storage.observe(0, operation -> {
            if (operation.kind() == Operation.Kind.SYNC) {
                moments.add(storage.copy());
            }
        });
        VacuumRequest request = new VacuumRequest(
                SimulatedStorage.LOCATION,
                "postgres",
                TABLES,
                VacuumOptions.builder().build());
        assertThat(new Vacuum(storage).run(request, new JobControl()).failures())
                .isEmpty();

        SplittableRandom random = new SplittableRandom(Effort.SEED);
        assertThat(moments).isNotEmpty();
        for (SimulatedStorage moment : moments) {
            SimulatedStorage injured = moment.afterPowerCut(Loss.TORN, random);
            Recovery.recover(injured, SimulatedStorage.LOCATION);
            SimulatedStorage durable = injured.afterPowerCut(Loss.ALL, random);
            assertThat(new Verifier(durable).run(SCOPE, new WorkControl()).findings())
                    .isEmpty();
            assertThat(Census.take(durable, SCOPE).rows()).isEqualTo(before.rows());
        }
    }
}
