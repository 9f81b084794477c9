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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands of refusals that take more than --recover, run as they are printed. AdmissionTest has the others. */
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

    private static String adviceOn(Path path) {
        return Admission.assess(new FileStorage(), ClusterLocation.of(path))
                .blockers()
                .getFirst()
                .getMessage();
    }
}
