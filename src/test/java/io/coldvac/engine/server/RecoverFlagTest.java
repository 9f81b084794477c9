package io.coldvac.engine.server;

import static io.coldvac.engine.server.Replays.ROWS;
import static io.coldvac.engine.server.Replays.backupOf;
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
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** --recover and --analyze as people meet them: in a refusal, on a backup tool's restore, and after a kill. */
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

            Process coldvac = start(backup, "coldvac vacuum --recover");
            try (Daemon clock = Daemon.start(Command.of("sleep", 600))) {
                clock.await(() -> Files.exists(waits));
                List<ProcessHandle> started = coldvac.descendants().toList();
                assertThat(started).hasSizeGreaterThan(2);
                coldvac.destroyForcibly().waitFor(1, TimeUnit.MINUTES);
                clock.await(() -> started.stream().allMatch(RecoverFlagTest::hasEnded));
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
    void anAnalyzeThatIsRefusedKilledOrCrashesIsFinishedByTheSameCommand() throws Exception {
        try (TestCluster cluster = running(Postgres.newest())) {
            cluster.sql("""
                    create unlogged table scratch as select 1 id;
                    create function f(int) returns int immutable language plpgsql as 'begin return $1; end';
                    create index on t (f(id));
                    create or replace function f(int) returns int immutable language plpgsql as $$ begin
                        while (pg_stat_file('hold', true)).size is not null loop perform pg_sleep(0.05); end loop;
                        return $1;
                    end $$;
                    """);
            SortedMap<String, String> before = cluster.stop().fingerprint();
            String line = "coldvac vacuum --analyze -t t";
            assertThat(fails(cluster, 3, line + " --pg-bin " + Postgres.oldest().binDirectory()))
                    .contains("has PostgreSQL " + Postgres.OLDEST, "--pg-bin");
            assertThat(cluster.fingerprint()).isEqualTo(before);
            String options = sh(cluster, "touch $PGDATA/hold; cat $PGDATA/postmaster.opts");

            interruptAnalyze(cluster, line, (coldvac, _) -> coldvac.destroyForcibly());
            sh(cluster, "rm $PGDATA/hold");
            sh(cluster, line);
            assertThat(sh(cluster, "cat $PGDATA/postmaster.opts")).isEqualTo(options);
            assertThat(cluster.start()
                            .sql("select count(*) from scratch; select count(*) from pg_stats where tablename = 't'"))
                    .isEqualTo("1\n1");

            sh(cluster.stop(), "touch $PGDATA/hold");
            assertThat(interruptAnalyze(cluster, line, (_, backend) -> backend.destroyForcibly()))
                    .isEqualTo(1);
            sh(cluster, "rm $PGDATA/hold");
            assertThat(sh(cluster, line)).contains("Analyzed 1 table");
        }
    }

    /** Strikes at the command or its backend during ANALYZE, and returns the exit code once no process is left. */
    private static int interruptAnalyze(TestCluster cluster, String line, BiConsumer<Process, ProcessHandle> strike)
            throws Exception {
        Process coldvac = start(cluster, line);
        try (Daemon clock = Daemon.start(Command.of("sleep", 600))) {
            clock.await(() -> coldvac.descendants().anyMatch(RecoverFlagTest::isAnalyzing));
            List<ProcessHandle> started = coldvac.descendants().toList();
            strike.accept(
                    coldvac,
                    started.stream()
                            .filter(RecoverFlagTest::isAnalyzing)
                            .findFirst()
                            .orElseThrow());
            clock.await(() -> !coldvac.isAlive() && started.stream().allMatch(RecoverFlagTest::hasEnded));
            return coldvac.exitValue();
        } finally {
            coldvac.destroyForcibly();
        }
    }

    private static boolean isAnalyzing(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"))
                    .contains("[local] ANALYZE");
        } catch (IOException ended) {
            return false;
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

    private static Process start(TestCluster cluster, String line) throws IOException {
        return Shell.command(cluster, line)
                .builder()
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** Where nobody collects orphans, one that has ended stays listed, without its program. */
    private static boolean hasEnded(ProcessHandle process) {
        return !process.isAlive() || process.info().commandLine().isEmpty();
    }

    private static String fails(TestCluster cluster, int exitCode, String line) {
        Command.Result result = Shell.command(cluster, line).run();
        assertThat(result.exitCode()).as(result::err).isEqualTo(exitCode);
        return result.err();
    }
}
