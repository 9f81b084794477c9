package io.coldvac.engine.shrink;

import static io.coldvac.testing.Clusters.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What a shrink will not do, and that it finds out before it writes. */
class ShrinkRefusalsTest {
    private static final VacuumOptions WITH_WAL =
            VacuumOptions.builder().full(true).build();
    private static final VacuumOptions FULL =
            WITH_WAL.toBuilder().wal(WalMode.NONE).build();

    private static final TestCluster BASE =
            TestCluster.create(Postgres.oldest()).start();
    private static final String INDEX_FILE = BASE.sql("""
            create table t as select g as id, repeat(md5(g::text), 12) as k from generate_series(1, 12000) g;
            create index t_k on t (k);
            delete from t where id % 20 = 0;
            create table mostly_dead as select g as id, repeat('d', 1000) as pad from generate_series(1, 5000) g;
            delete from mostly_dead where id > 10;
            create unlogged table u as select generate_series(1, 3000) id;
            delete from u where id % 2 = 0;
            select pg_relation_filepath('t_k');
            """);

    @AfterAll
    static void removeCluster() {
        BASE.close();
    }

    private static VacuumResult run(Storage storage, TestCluster cluster, VacuumOptions options, String... tables) {
        return new Vacuum(storage)
                .run(
                        new VacuumRequest(Engine.location(cluster), "postgres", List.of(tables), options),
                        new JobControl());
    }

    private static Storage withFree(long megabytes) {
        return withFree(() -> megabytes << 20);
    }

    private static Storage withFree(LongSupplier bytes) {
        return new ForwardingStorage(Clusters.STORAGE) {
            @Override
            protected StorageFile wrap(StorageFile file) {
                return file;
            }

            @Override
            public long usableBytes(Path directory) {
                return bytes.getAsLong();
            }
        };
    }

    @Test
    void aLoggedTableNeedsNoWalUnlessTheLevelIsMinimal() {
        try (TestCluster cluster = BASE.stop().copy()) {
            Map<String, String> before = cluster.fingerprint();
            assertRefused(ErrorCode.INVALID_OPTION, () -> run(Clusters.STORAGE, cluster, WITH_WAL, "u", "t"))
                    .contains("public.t", "--wal none", "VACUUM FULL");
            assertThat(cluster.fingerprint()).isEqualTo(before);

            assertThat(Engine.vacuum(cluster, WITH_WAL, "postgres", "u")
                            .relations()
                            .getFirst()
                            .mode())
                    .isEqualTo("full");
            cluster.configure("wal_level = minimal", "max_wal_senders = 0")
                    .start()
                    .stop();
            assertThat(Engine.vacuum(cluster, WITH_WAL, "postgres", "t")
                            .relations()
                            .getFirst()
                            .mode())
                    .isEqualTo("full");
            assertThat(cluster.start().sql("select count(*) from t")).isEqualTo("11400");
        }
    }

    @Test
    void lackOfRoomIsRefusedWithTheFigureBeforeAnyTableIsWritten() {
        try (TestCluster cluster = BASE.stop().copy()) {
            Map<String, String> before = cluster.fingerprint();
            assertRefused(ErrorCode.DISK_FULL, () -> run(withFree(4), cluster, FULL, "u", "t"))
                    .containsPattern("public.t needs [67] MB .* 4 MB are free");
            assertThat(run(withFree(4), cluster, FULL.toBuilder().dryRun(true).build(), "t")
                            .warnings())
                    .anyMatch(warning -> warning.contains("A real job would be refused"));
            assertThat(cluster.fingerprint()).isEqualTo(before);

            assertThat(run(withFree(7), cluster, FULL, "t")
                            .relations()
                            .getFirst()
                            .mode())
                    .isEqualTo("full");
        }
    }

    @Test
    void aTableThatLacksRoomWaitsForWhatOthersGiveBack() {
        try (TestCluster cluster = BASE.stop().copy()) {
            File giver = cluster.dataDirectory()
                    .resolve(cluster.start().sql("select pg_relation_filepath('mostly_dead')"))
                    .toFile();
            cluster.stop();
            long before = giver.length();
            Storage tight = withFree(() -> (4 << 20) + before - giver.length());

            assertThat(run(tight, cluster, FULL.toBuilder().dryRun(true).build(), "t", "mostly_dead")
                            .warnings())
                    .noneMatch(warning -> warning.contains("refused"));
            VacuumResult result = run(tight, cluster, FULL, "t", "mostly_dead");

            assertThat(result.failures()).isEmpty();
            assertThat(result.relations())
                    .filteredOn(table -> table.mode().equals("full"))
                    .extracting(RelationResult::name)
                    .containsExactlyInAnyOrder("public.t", "public.mostly_dead");
        }
    }

    @Test
    void aDamagedIndexIsFoundBeforeAnyRowMoves() throws IOException {
        try (TestCluster cluster = BASE.stop().copy()) {
            Clusters.patch(cluster.dataDirectory().resolve(INDEX_FILE), 300 * 8192 + 4000, 1, 2, 3);
            Map<String, String> before = cluster.fingerprint();

            VacuumResult result = run(
                    Clusters.STORAGE,
                    cluster,
                    FULL.toBuilder().processToast(false).build(),
                    "t");

            assertThat(result.failures())
                    .singleElement()
                    .satisfies(failure -> assertThat(failure.code()).isEqualTo(ErrorCode.CHECKSUM_MISMATCH));
            assertThat(cluster.fingerprint()).isEqualTo(before);
        }
    }

    @Test
    void rowsThatTheHorizonHoldsBackGetAPlainVacuum() {
        try (TestCluster cluster = BASE.stop().copy().configure("vacuum_defer_cleanup_age = 2")) {
            RelationResult table =
                    Engine.vacuum(cluster, FULL, "postgres", "u").relations().getFirst();

            assertThat(table.mode()).isEqualTo("aggressive");
            assertThat(table.tuplesNotRemovable()).isEqualTo(1500);
            assertThat(table.shrinkSkipReason()).contains("vacuum_defer_cleanup_age holds the horizon");
        }
    }
}
