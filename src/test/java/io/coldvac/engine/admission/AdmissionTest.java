package io.coldvac.engine.admission;

import static io.coldvac.testing.Clusters.assertRefused;
import static io.coldvac.testing.Clusters.assess;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Shell;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each refusal that gives commands is put to the test by running them. */
class AdmissionTest {
    private static final String VERSIONS = "io.coldvac.testing.Postgres#tested";

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void admitsAStoppedClusterAndRefusesARunningOne(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres)) {
            assertThat(assess(cluster).blockers()).isEmpty();
            assertThat(assess(cluster).warnings()).isEmpty();
            cluster.start();
            followAdvice(cluster, ClusterState.RUNNING, ErrorCode.SERVER_RUNNING);
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void leadsAHotSnapshotAndACrashedClusterToRecovery(Postgres postgres) throws IOException {
        try (TestCluster cluster = withARow(postgres);
                TestCluster snapshot = TestCluster.copyOf(postgres, cluster.dataDirectory())) {
            // As Debian's, whose configuration lies elsewhere.
            Files.delete(snapshot.dataDirectory().resolve("postgresql.conf"));
            Files.delete(snapshot.dataDirectory().resolve("pg_hba.conf"));
            assertThat(followAdvice(snapshot, ClusterState.CRASHED, ErrorCode.NOT_CLEANLY_STOPPED))
                    .contains("snapshot");
            assertThat(Clusters.table(Clusters.open(snapshot), "t").name()).isEqualTo("t");

            followAdvice(cluster.crash(), ClusterState.CRASHED, ErrorCode.NOT_CLEANLY_STOPPED);
            assertThat(cluster.start().sql("select * from t")).isEqualTo("1");
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void leadsBackupsAndStandbysToRecovery(Postgres postgres) {
        try (TestCluster primary = withARow(postgres);
                TestCluster archives = TestCluster.empty(postgres);
                TestCluster backup = TestCluster.empty(postgres)) {
            primary.tool("pg_basebackup", "-D", archives.directory(), "-c", "fast", "-Ft", "--no-sync");
            ColdvacException packed = Admission.assess(Clusters.STORAGE, ClusterLocation.of(archives.directory()))
                    .blockers()
                    .getFirst();
            assertThat(packed.code()).isEqualTo(ErrorCode.BASE_BACKUP);
            Shell.follow(archives, packed.getMessage());
            followAdvice(archives, ClusterState.BASE_BACKUP, ErrorCode.BASE_BACKUP);
            assertThat(archives.start().sql("select * from t")).isEqualTo("1");

            primary.tool("pg_basebackup", "-D", backup.dataDirectory(), "-c", "fast", "-R", "--no-sync");
            try (TestCluster standby = backup.copy()) {
                followAdvice(backup, ClusterState.BASE_BACKUP, ErrorCode.BASE_BACKUP);
                followAdvice(standby.start().stop(), ClusterState.STANDBY, ErrorCode.STANDBY);
            }
        }
    }

    @Test
    void recognisesDumpsAndIncrementalBackups() {
        try (TestCluster cluster = TestCluster.create(Postgres.newest(), true, "summarize_wal = on")
                .start()) {
            for (String format : List.of("plain", "custom", "directory")) {
                Path dump = cluster.directory().resolve(format);
                cluster.tool("pg_dump", "-F", format, "-f", dump, "--no-sync");
                assertRefused(ErrorCode.LOGICAL_DUMP, () -> admit(dump))
                        .contains(format.equals("plain") ? "psql" : "pg_restore");
            }
            cluster.tool("pg_basebackup", "-D", "full", "-c", "fast", "-X", "none", "--no-sync");
            assertRefused(ErrorCode.BASE_BACKUP, () -> admit(cluster.directory().resolve("full")))
                    .contains("WAL is not in pg_wal");
            cluster.tool("pg_basebackup", "-D", "delta", "-c", "fast", "-i", "full/backup_manifest", "--no-sync");
            assertRefused(ErrorCode.BASE_BACKUP, () -> admit(cluster.directory().resolve("delta")))
                    .contains("pg_combinebackup");
        }
    }

    @Test
    void pointsFromANearMissToTheDataDirectory(@TempDir Path directory) throws IOException {
        assertRefused(ErrorCode.NOT_A_CLUSTER, () -> admit(directory.resolve("absent")))
                .contains("does not exist");
        assertRefused(ErrorCode.NOT_A_CLUSTER, () -> admit(directory)).contains("PG_VERSION");
        Files.createFile(
                Files.createDirectories(directory.resolve("18/docker/global")).resolve("pg_control"));
        assertRefused(ErrorCode.NOT_A_CLUSTER, () -> admit(directory)).contains("18/docker?");
        Files.writeString(directory.resolve("postgresql.conf"), "data_directory = '/srv/main'");
        assertRefused(ErrorCode.NOT_A_CLUSTER, () -> admit(directory)).contains("/srv/main or ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"9.6", "13", "20"})
    void namesAnUnsupportedVersion(String major) throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest())) {
            Files.writeString(cluster.dataDirectory().resolve("PG_VERSION"), major + "\n");
            assertThat(assess(cluster).state()).isEqualTo(ClusterState.UNSUPPORTED);
            assertRefused(ErrorCode.UNSUPPORTED_VERSION, () -> Clusters.open(cluster))
                    .contains("PostgreSQL " + major);
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void refusesPreparedTransactionsAndDamagedSlots(Postgres postgres) throws IOException {
        try (TestCluster cluster = withARow(postgres)) {
            cluster.sql(
                    "select pg_create_physical_replication_slot('s'); begin; delete from t; prepare transaction 'p'");
            Clusters.patch(cluster.stop().dataDirectory().resolve("pg_replslot/s/state"), 88, 7);
            assertThat(assess(cluster).blockers())
                    .extracting(ColdvacException::code)
                    .containsExactly(ErrorCode.PREPARED_TRANSACTIONS, ErrorCode.CORRUPT_FILE);
        }
    }

    @Test
    void takesNothingAbsentForEmpty() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest())) {
            Path aside = cluster.directory().resolve("aside");
            for (String name : List.of(
                    "pg_twophase",
                    "pg_replslot",
                    "pg_multixact/members",
                    "pg_xact/0000",
                    "PG_VERSION",
                    "pg_wal/000000010000000000000001")) {
                Files.move(cluster.dataDirectory().resolve(name), aside);
                assertThat(assess(cluster).blockers())
                        .singleElement()
                        .asString()
                        .contains(name);
                Files.move(aside, cluster.dataDirectory().resolve(name));
            }
        }
    }

    @Test
    void warnsThatAResetWalProvesNothing() {
        try (TestCluster cluster = withARow(Postgres.newest()).crash()) {
            cluster.tool("pg_resetwal", "-f", cluster.dataDirectory());
            assertThat(assess(cluster).warnings()).singleElement().asString().contains("reset");
        }
    }

    @Test
    void sendsAFencedClusterToRecover() {
        try (TestCluster cluster = TestCluster.create(Postgres.newest())) {
            Fence.raise(
                    Clusters.STORAGE,
                    cluster.dataDirectory(),
                    Clusters.open(cluster).control(),
                    false);
            assertThat(assess(cluster).state()).isEqualTo(ClusterState.FENCED);
            assertRefused(ErrorCode.RECOVERY_NEEDED, () -> Clusters.open(cluster))
                    .contains("coldvac recover");
        }
    }

    private static TestCluster withARow(Postgres postgres) {
        TestCluster cluster = TestCluster.create(postgres).start();
        cluster.sql("create table t as select 1 as id");
        return cluster;
    }

    private static void admit(Path path) {
        Admission.admit(Clusters.STORAGE, ClusterLocation.of(path));
    }

    private static String followAdvice(TestCluster cluster, ClusterState state, ErrorCode code) {
        Assessment refused = assess(cluster);
        assertThat(refused.state()).isEqualTo(state);
        assertThat(refused.blockers()).extracting(ColdvacException::code).containsExactly(code);
        String message = refused.blockers().getFirst().getMessage();
        assertThat(message).doesNotContain("pg_resetwal", "backup_label");
        Shell.follow(cluster, message);
        assertThat(assess(cluster).blockers()).isEmpty();
        return message;
    }
}
