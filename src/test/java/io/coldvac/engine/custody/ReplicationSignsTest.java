package io.coldvac.engine.custody;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReplicationSignsTest {
    private static List<String> signs(TestCluster cluster) {
        Storage storage = new FileStorage();
        return ReplicationSigns.find(storage, Admission.open(storage, ClusterLocation.of(cluster.dataDirectory())));
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void aNewClusterShowsNone(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres)) {
            assertThat(signs(cluster.start().stop())).isEmpty();
        }
    }

    @Test
    void theWarningForStandbysComesWhereOneCouldConnect() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest())) {
            Path rules = cluster.dataDirectory().resolve("pg_hba.conf");
            assertThat(warnsBeforeAndAfter(cluster)).containsExactly(false, true);

            Files.writeString(rules, "local all all trust # no replication\n");
            assertThat(warnsBeforeAndAfter(cluster)).containsExactly(false, false);

            Files.writeString(rules, "include more.conf\n");
            assertThat(warnsBeforeAndAfter(cluster)).containsExactly(true, true);

            Files.delete(rules);
            assertThat(warnsBeforeAndAfter(cluster)).containsExactly(true, true);
        }
    }

    private static List<Boolean> warnsBeforeAndAfter(TestCluster cluster) {
        Storage storage = new FileStorage();
        CatchUp standbys = new CatchUp(storage, Admission.open(storage, ClusterLocation.of(cluster.dataDirectory())));
        return List.of(
                standbys.forecast(1L << 30).isPresent(),
                standbys.verdict(1L << 30).isPresent());
    }

    @Test
    void eachSignIsListedAndNoSecretIsQuoted() throws IOException {
        try (TestCluster cluster = TestCluster.create(
                Postgres.newest(),
                true,
                "wal_level = logical",
                "archive_mode = always",
                "archive_command = 'true secret'",
                "summarize_wal = on",
                "wal_keep_size = 64MB",
                "primary_conninfo = 'password=secret'")) {
            cluster.start().sql("""
                    select pg_create_physical_replication_slot('standby_1');
                    select pg_create_logical_replication_slot('feed', 'test_decoding');
                    select pg_backup_start('nightly', true);
                    select pg_backup_stop();
                    """);
            cluster.stop().configure("synchronous_standby_names = 'standby_1'");
            Path data = cluster.dataDirectory();
            Files.writeString(data.resolve("pg_wal/archive_status/000000010000000000000000.ready"), "");
            Files.writeString(data.resolve("pg_wal/summaries/00000001.summary"), "");
            Files.writeString(data.resolve("pg_hba.conf"), """
                    # host replication all 0.0.0.0/0 trust
                    local replication all trust
                    hostssl replication standby 192.0.2.0/24 ldap ldapbindpasswd=secret
                    host all replication 192.0.2.0/24 trust
                    host sales,replication all 192.0.2.0/24 trust
                    """);

            assertThat(String.join("\n", signs(cluster)))
                    .contains(
                            "physical replication slot standby_1",
                            "archive_mode is on",
                            "summarize_wal is on",
                            "synchronous_standby_names is set",
                            "primary_conninfo is set",
                            "wal_keep_size",
                            ".done)",
                            "(1 .ready)",
                            ".summary)",
                            "(1 .backup)",
                            "pg_hba.conf admits replication connections (line 3, 5)")
                    .doesNotContain("secret", "feed");
        }
    }

    @Test
    void anOldTimelineHistoryIsNone() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest())) {
            Files.writeString(cluster.dataDirectory().resolve("pg_wal/00000002.history"), "");
            Files.writeString(cluster.dataDirectory().resolve("pg_wal/archive_status/00000002.history.done"), "");

            assertThat(signs(cluster)).isEmpty();
        }
    }

    @Test
    void archivingThatWasSwitchedOnAtTheCommandLineIsNoticed() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest())) {
            Files.writeString(
                    cluster.dataDirectory().resolve("postmaster.opts"), "postgres \"-c\" \"archive_mode=on\"");

            assertThat(signs(cluster)).singleElement().asString().contains("archive_mode");
        }
    }
}
