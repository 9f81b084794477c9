package io.coldvac.engine.server;

import static io.coldvac.engine.server.Replays.ROWS;
import static io.coldvac.engine.server.Replays.backupOf;
import static io.coldvac.engine.server.Replays.fails;
import static io.coldvac.engine.server.Replays.running;
import static io.coldvac.engine.server.Replays.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.testing.Command;
import io.coldvac.testing.Daemon;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Shell;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** --recover as people meet it: in a refusal, on a backup tool's restore, and after a kill. */
class RecoverFlagTest {
    @Test
    void aRefusalPrintsTheUsersOwnCommandAndNothingIsWrittenBefore() {
        try (TestCluster cluster = running(Postgres.newest())) {
            cluster.sql("create table \"it's\" as select 1; delete from \"it's\"");
            SortedMap<String, String> before = cluster.crash().fingerprint();

            String refusal = fails(cluster, 3, "coldvac vacuum -v -d postgres -t \"\\\"it's\\\"\"");
            assertThat(Shell.commandsIn(fails(cluster, 2, "coldvac vacuum --recover --dry-run")))
                    .containsExactly("coldvac inspect --recover " + cluster.dataDirectory());
            assertThat(fails(
                            cluster,
                            3,
                            "coldvac verify --recover --pg-bin "
                                    + Postgres.oldest().binDirectory()))
                    .contains("has PostgreSQL " + Postgres.OLDEST, "--pg-bin");
            assertThat(cluster.fingerprint()).isEqualTo(before);

            assertThat(Shell.commandsIn(refusal)).hasSize(1);
            assertThat(sh(cluster, Shell.commandsIn(refusal).getFirst()))
                    .contains("it's", "1 removed")
                    .doesNotContain("pg_class");
        }
    }

    @Test
    void aCrashedClusterOf19IsRecoveredVacuumedAndAnalyzed() {
        try (TestCluster cluster = running(Postgres.version(19))) {
            cluster.sql("insert into t values (2), (3); delete from t where id = 1");

            assertThat(sh(
                            cluster.crash(),
                            "coldvac vacuum -v --recover --analyze -d postgres -t t --pg-bin "
                                    + cluster.postgres().binDirectory()))
                    .contains("1 removed");
            assertThat(cluster.start().sql("select histogram_bounds from pg_stats where tablename = 't'"))
                    .isEqualTo("{2,3}");
        }
    }

    @Test
    void aKillLeavesNoProcessLosesNoSettingAndTheSameCommandFinishes() throws Exception {
        try (TestCluster server = running(Postgres.newest());
                TestCluster backup = backupOf(server, "-R")) {
            Path waits = backup.directory().resolve("waits");
            backup.configure("restore_command = 'test -e " + waits + " || { touch " + waits + "; sleep 600; }; false'");
            String settings = sh(backup, "cat $PGDATA/postgresql.auto.conf");

            Process coldvac = Replays.start(backup, "coldvac vacuum --recover");
            try (Daemon clock = Daemon.start(Command.of("sleep", 600))) {
                clock.await(() -> Files.exists(waits));
                List<ProcessHandle> started = coldvac.descendants().toList();
                assertThat(started).hasSizeGreaterThan(2);
                coldvac.destroyForcibly().waitFor(1, TimeUnit.MINUTES);
                clock.await(() -> started.stream().allMatch(Replays::hasEnded));
            } finally {
                coldvac.destroyForcibly();
            }

            // As start scripts do.
            sh(backup, "rm $PGDATA/postmaster.pid");
            assertThatThrownBy(backup::start).hasMessageContaining("coldvac was interrupted here");
            Shell.follow(backup, fails(backup, 3, "coldvac vacuum"));
            assertThat(sh(backup, "cat $PGDATA/postgresql.auto.conf")).isEqualTo(settings);
            assertThat(backup.start().sql("select count(*), pg_is_in_recovery() from t"))
                    .isEqualTo("1|f");
        }
    }

    @Test
    void aTimeoutStopsTheServerAndLeavesAStandbyAsItWas() {
        try (TestCluster server = running(Postgres.newest());
                TestCluster backup = backupOf(server, "-R").configure("restore_command = 'sleep 600'")) {
            SortedMap<String, String> before = backup.fingerprint();

            fails(backup, 7, "coldvac verify --recover --timeout 3s");

            assertThat(backup.fingerprint()).isEqualTo(before);
        }
    }

    @Test
    void recoversAPgBackRestRestoreToItsTarget() throws IOException {
        // The packaged pgBackRest is older than the newest PostgreSQL, and refuses versions that it does not know.
        try (TestCluster server = TestCluster.create(Postgres.oldest());
                TestCluster restored = TestCluster.empty(server.postgres())) {
            String tool = Replays.backUpWithPgBackRest(server) + " --stanza=main ";
            server.sql("create table t as select 1; select pg_create_restore_point('before'); drop table t");
            sh(server, tool + "check");
            String repository = "ls -R repository";
            String before = sh(server.stop(), repository);

            sh(restored, tool + "--pg1-path=$PGDATA --type=name --target=before restore");
            sh(restored, "coldvac vacuum --recover --freeze");

            assertThat(sh(server, repository)).isEqualTo(before);
            assertThat(restored.configure("archive_mode = off").start().sql(ROWS))
                    .isEqualTo("1");
        }
    }
}
