package io.coldvac.engine.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.ServerTraces;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Command;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Shell;
import io.coldvac.testing.TestCluster;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What the tests of a replay share. */
final class Replays {
    static final String VERSIONS = "io.coldvac.testing.Postgres#tested";
    static final String ROWS = "select count(*) from t";

    private Replays() {}

    /** A running server with small segments and a table of one row. */
    static TestCluster running(Postgres postgres, String... settings) {
        TestCluster cluster = TestCluster.initdb(postgres, "--wal-segsize=1")
                .configure(settings)
                .start();
        cluster.sql("create table t as select 1 as id");
        return cluster;
    }

    static TestCluster backupOf(TestCluster server, String... flags) {
        TestCluster backup = TestCluster.empty(server.postgres());
        server.command("pg_basebackup")
                .with("-D", backup.dataDirectory(), "-c", "fast", "--no-sync")
                .with((Object[]) flags)
                .output();
        return backup;
    }

    /** Starts a stopped server with the stanza {@code main}, backs it up, and returns the command that knows of it. */
    static String backUpWithPgBackRest(TestCluster server) throws IOException {
        Path config = Files.writeString(server.directory().resolve("pgbackrest.conf"), """
                    [global]
                    repo1-path=%1$s/repository
                    lock-path=%1$s
                    log-level-file=off
                    start-fast=y
                    compress-type=lz4
                    repo1-bundle=y
                    [main]
                    pg1-path=%2$s
                    pg1-socket-path=%1$s
                    pg1-user=postgres
                    """.formatted(
                        server.directory(), server.dataDirectory()));
        String program = Tools.program("pgbackrest") + " --config=" + config;
        String tool = program + " --stanza=main ";
        server.configure("archive_mode = on", "archive_command = '" + tool + "archive-push %p'");
        sh(server.start(), tool + "stanza-create && " + tool + "backup");
        return program;
    }

    static String sh(TestCluster cluster, String line) {
        return Shell.command(cluster, line).output();
    }

    static Process start(TestCluster cluster, String line) throws IOException {
        return Shell.command(cluster, line)
                .builder()
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** Where nobody collects orphans, one that has ended stays listed, without its program. */
    static boolean hasEnded(ProcessHandle process) {
        return !process.isAlive() || process.info().commandLine().isEmpty();
    }

    static String fails(TestCluster cluster, int exitCode, String line) {
        Command.Result result = Shell.command(cluster, line).run();
        assertThat(result.exitCode()).as(result::err).isEqualTo(exitCode);
        return result.err();
    }

    /** As on the command line, with the links into {@code roots} vouched for. */
    static TestCluster replay(TestCluster cluster, Path... roots) {
        RunOptions options = new RunOptions(
                PostgresPrograms.in(List.of(cluster.postgres().binDirectory()), ""),
                "nobody",
                null,
                Map.of("PATH", System.getenv("PATH"), "CREDENTIAL", "given"));
        ClusterLocation location = new ClusterLocation(cluster.dataDirectory(), List.of(roots), Map.of());
        try {
            assertThat(new WalReplay(new FileStorage(), location, options).run(new WorkControl()))
                    .isTrue();
            return cluster;
        } finally {
            assertThat(cluster.dataDirectory().resolve(ServerTraces.DIRECTORY)).doesNotExist();
        }
    }

    static String refusal(ErrorCode code, TestCluster cluster, Path... roots) {
        ColdvacException refusal = catchThrowableOfType(ColdvacException.class, () -> replay(cluster, roots));
        assertThat(refusal).isNotNull();
        assertThat(refusal.code()).as(refusal::getMessage).isEqualTo(code);
        return refusal.getMessage();
    }
}
