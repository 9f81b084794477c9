package io.coldvac.engine.server;

import static io.coldvac.engine.server.Replays.ROWS;
import static io.coldvac.engine.server.Replays.backupOf;
import static io.coldvac.engine.server.Replays.running;
import static io.coldvac.engine.server.Replays.sh;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Shell;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands of the bloat report, and of refusals that take more than --recover, run as they are printed.
 * AdmissionTest has the other refusals. */
class PrintedCommandsTest {
    @ParameterizedTest
    @ValueSource(strings = {"plain", "custom"})
    void aDumpIsRestoredIntoANewClusterAndNotIntoTheOneThatRuns(String format) {
        try (TestCluster server = running(Postgres.newest())) {
            server.tool("pg_dump", "-F", format, "-f", "the dump", "--no-sync");
            server.sql("drop table t");

            Shell.follow(server, adviceOn(server.directory().resolve("the dump")));

            assertThat(server.sql("select to_regclass('t')")).isEmpty();
            try (TestCluster restored =
                    TestCluster.copyOf(server.postgres(), server.directory().resolve("restored"))) {
                assertThat(restored.configure("listen_addresses = ''").start().sql(ROWS))
                        .isEqualTo("1");
            }
        }
    }

    @Test
    void anIncrementalBackupIsCombinedAndThenRecovered() {
        try (TestCluster server = running(Postgres.newest(), "summarize_wal = on");
                TestCluster full = backupOf(server)) {
            server.sql("insert into t values (2)");
            try (TestCluster delta = backupOf(server, "-i", full.dataDirectory() + "/backup_manifest")) {
                String advice = Replays.refusal(ErrorCode.BASE_BACKUP, delta);

                Shell.command(delta, Shell.commandsIn(advice).getFirst())
                        .environment(Map.of("EARLIER", full.dataDirectory().toString()))
                        .output();

                sh(delta, "rm -r data; mv combined data");
                assertThat(Replays.replay(delta).start().sql(ROWS)).isEqualTo("2");
            }
        }
    }

    @Test
    void aCopysLinkIsPointedAtItsOwnWalBeforeTheServerFollowsIt() {
        try (TestCluster original = running(Postgres.newest()).crash();
                TestCluster copy = original.copy()) {
            sh(copy, "mv data/pg_wal wal; ln -s " + original.dataDirectory() + "/pg_wal data/pg_wal");
            var before = original.fingerprint();
            String command = "coldvac inspect --recover --link pg_wal=wal";

            Shell.follow(copy, Shell.command(copy, command).run().err());
            sh(copy, command);

            assertThat(original.fingerprint()).isEqualTo(before);
            assertThat(copy.start().sql(ROWS)).isEqualTo("1");
        }
    }

    @Test
    void aFenceIsLifted() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest())) {
            Path data = cluster.dataDirectory();
            Fence.raise(
                    new FileStorage(),
                    data,
                    ControlFile.parse(Files.readAllBytes(data.resolve(ControlFile.PATH))),
                    false);

            Shell.follow(cluster, adviceOn(data));

            assertThat(cluster.start().sql("select 1")).isEqualTo("1");
        }
    }

    @Test
    void theBloatReportsCommandsLeaveNothingToAdvise() {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            cluster.sql("create database \"Bob's shop\"");
            cluster.sql("Bob's shop", """
                    create table "it's $sparse" as select id, repeat('x', 500) from generate_series(1, 4000) id;
                    delete from "it's $sparse" where id % 10 <> 0;
                    create table "Dead, some" as select generate_series(1, 1000) id;
                    delete from "Dead, some" where id % 2 = 0;
                    create table emptied as select lpad(id::text, 500) code from generate_series(1, 4000) id;
                    create index "it's $wide" on emptied (code);
                    delete from emptied;
                    vacuum emptied""");
            cluster.stop();
            String inspect = """
                    coldvac inspect -d "Bob's shop" -t '"it'\\''s $sparse"' -t '"Dead, some"' -t emptied""";

            String report = Shell.command(cluster, inspect).output();

            String offline = commandsUnder("While the cluster is stopped:", report);
            assertThat(offline).hasLineCount(2).contains("--full");
            Shell.follow(cluster, offline);
            Shell.follow(cluster.start(), commandsUnder("On the running server:", report));
            cluster.stop();
            assertThat(Shell.command(cluster, inspect + " --csv")
                            .output()
                            .lines()
                            .skip(1))
                    .hasSize(3)
                    .allMatch(row -> row.contains(",\"nothing\","));
        }
    }

    private static String commandsUnder(String heading, String report) {
        return report.lines()
                .dropWhile(line -> !line.equals(heading))
                .skip(1)
                .takeWhile(line -> line.startsWith("  "))
                .collect(Collectors.joining("\n"));
    }

    private static String adviceOn(Path path) {
        return Admission.assess(new FileStorage(), ClusterLocation.of(path))
                .blockers()
                .getFirst()
                .getMessage();
    }
}
