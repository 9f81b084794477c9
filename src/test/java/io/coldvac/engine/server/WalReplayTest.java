package io.coldvac.engine.server;

import static io.coldvac.engine.server.Replays.ROWS;
import static io.coldvac.engine.server.Replays.VERSIONS;
import static io.coldvac.engine.server.Replays.backupOf;
import static io.coldvac.engine.server.Replays.refusal;
import static io.coldvac.engine.server.Replays.replay;
import static io.coldvac.engine.server.Replays.running;
import static io.coldvac.engine.server.Replays.sh;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.FileUsers;
import io.coldvac.testing.Command;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A replay keeps all that the cluster had, and reaches nothing that is its original's. */
class WalReplayTest {
    private static final String THREE_SEGMENTS = "insert into t values (2); select pg_switch_wal();".repeat(3);

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aCrashedPrimaryKeepsItsWalSlotsTimestampsAndPreparedTransactions(Postgres postgres) {
        try (TestCluster cluster = running(
                postgres,
                "archive_mode = on",
                "archive_command = 'false'",
                "track_commit_timestamp = on",
                "wal_level = logical",
                "max_connections = 150",
                "max_replication_slots = 12")) {
            cluster.sql(THREE_SEGMENTS + """
                    select pg_create_logical_replication_slot('s' || g, 'pgoutput') from generate_series(1, 12) g;
                    begin; insert into t values (3); prepare transaction 'p'""");
            String waiting = sh(cluster.crash(), "cd $PGDATA/pg_wal; ls archive_status | sed -n 's/.ready$//p'");
            sh(cluster, "mkdir etc; mv $PGDATA/postgresql.conf $PGDATA/pg_hba.conf etc");

            replay(cluster);

            assertThat(waiting.lines()).hasSizeGreaterThanOrEqualTo(3);
            assertThat(sh(cluster, "ls $PGDATA/pg_wal").lines())
                    .containsAll(waiting.lines().toList());
            sh(cluster, "mv etc/* $PGDATA");
            assertThat(cluster.start().sql("""
                    commit prepared 'p';
                    select count(pg_xact_commit_timestamp(xmin)), (select count(*) from pg_replication_slots) from t""")).isEqualTo("5|12");
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aSnapshotIgnoresAllThatDescribesItsRunningOriginal(Postgres postgres) {
        try (TestCluster original = running(postgres)) {
            original.sql(THREE_SEGMENTS);
            Path traces = original.newDirectory("traces");
            try (TestCluster copy = TestCluster.copyOf(postgres, original.dataDirectory())) {
                copy.configure("""
                        data_directory = '%1$s'
                        hba_file = '%2$s/none'
                        external_pid_file = '%2$s/pid'
                        logging_collector = on
                        log_directory = '%2$s'
                        shared_preload_libraries = 'no_such_library'
                        archive_mode = on
                        archive_command = 'touch %2$s/archived'
                        restore_command = 'touch %2$s/restored'
                        recovery_target = 'immediate'
                        synchronous_standby_names = '*'""".formatted(original.dataDirectory(), traces));
                String files = "cat $PGDATA/postgresql.conf $PGDATA/postgresql.auto.conf $PGDATA/postmaster.opts";
                String before = sh(copy, "cp $PGDATA/postgresql.conf $PGDATA/postgresql.auto.conf; " + files);

                replay(copy);

                assertThat(sh(copy, files)).isEqualTo(before);
                assertThat(traces).isEmptyDirectory();
                assertThat(original.sql(ROWS)).isEqualTo("4");
                sh(copy, "cp " + original.dataDirectory() + "/postgresql*.conf $PGDATA");
                assertThat(copy.start().sql(ROWS)).isEqualTo("4");
            }
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aRestoreFetchesItsWalAndStopsAtItsTarget(Postgres postgres) {
        try (TestCluster server = running(postgres, "max_wal_size = 1GB", "wal_keep_size = 1GB");
                TestCluster backup = backupOf(server, "-X", "none")) {
            server.sql("insert into t values (2)");
            String time = server.sql("set timezone = 'Asia/Tokyo'; select localtimestamp");
            server.sql(THREE_SEGMENTS);
            Path traces = backup.newDirectory("traces");
            backup.configure(
                    "restore_command = 'test $CREDENTIAL = given && cp " + server.dataDirectory() + "/pg_wal/%f %p'",
                    "recovery_end_command = 'touch " + traces + "/end'",
                    "archive_cleanup_command = 'touch " + traces + "/cleanup'",
                    "primary_conninfo = '" + server.connectionString() + "'");
            try (TestCluster standby = backup.copy();
                    TestCluster beyond = backup.copy()) {
                sh(backup, "touch $PGDATA/recovery.signal");
                backup.configure("timezone = 'Asia/Tokyo'", "recovery_target_time = '" + time + "'");
                assertThat(replay(backup).start().sql(ROWS)).isEqualTo("2");

                sh(standby, "touch $PGDATA/standby.signal");
                assertThat(replay(standby).start().sql("select count(*), pg_is_in_recovery() from t"))
                        .isEqualTo("5|f");

                sh(beyond.configure("recovery_target_name = 'never'"), "touch $PGDATA/standby.signal");
                assertThat(refusal(ErrorCode.RECOVERY_FAILED, beyond)).contains("ends before the recovery target");
                assertThat(sh(beyond, "cd $PGDATA; ls *.signal")).isEqualTo("standby.signal");
                assertThat(replay(beyond.configure("recovery_target_name = ''"))
                                .start()
                                .sql(ROWS))
                        .isEqualTo("5");
            }
            assertThat(traces).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aTablespaceThatTheWalCreatesIsMadeOnlyForItsOwnCluster(Postgres postgres) {
        try (TestCluster server = running(postgres, "max_wal_size = 1GB", "wal_keep_size = 1GB");
                TestCluster fetching = backupOf(server, "-X", "none");
                TestCluster complete = fetching.copy()) {
            Path far = server.newDirectory("far");
            server.sql(
                    "create tablespace far location '" + far + "'; alter table t set tablespace far;" + THREE_SEGMENTS);
            String wal = server.crash().dataDirectory() + "/pg_wal";
            SortedMap<String, String> before = FileTrees.fingerprint(far);
            sh(fetching.configure("restore_command = 'cp " + wal + "/%f %p'"), "touch $PGDATA/recovery.signal");
            sh(complete, "cp " + wal + "/0* $PGDATA/pg_wal");

            assertThat(refusal(ErrorCode.RECOVERY_FAILED, fetching)).contains("creates a tablespace");
            assertThat(refusal(ErrorCode.RECOVERY_FAILED, complete)).contains("creates a tablespace");

            assertThat(FileTrees.fingerprint(far)).isEqualTo(before);
            assertThat(replay(server, far).start().sql(ROWS)).isEqualTo("4");
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void aTablespaceIsFoundAfterALongRecordAnOverwrittenOneASwitchAndOnAnotherTimeline(Postgres postgres) {
        try (TestCluster server = running(postgres, "max_wal_size = 1GB", "wal_keep_size = 1GB");
                TestCluster copy = server.stop().copy()) {
            String longRecord = "select pg_logical_emit_message(true, 'p', repeat('x', 2500000));";
            server.start().sql(longRecord);
            String last = server.sql("select pg_walfile_name(pg_current_wal_insert_lsn())");
            sh(server.crash(), "rm $PGDATA/pg_wal/" + last);
            // Its path is too long for the short form of a record's data.
            Path far = server.newDirectory("f".repeat(250));
            server.start().sql(longRecord + THREE_SEGMENTS);
            server.sql("create tablespace far location '" + far + "'");
            String wal = server.crash().dataDirectory() + "/pg_wal";
            SortedMap<String, String> before = FileTrees.fingerprint(far);

            sh(copy.start().crash(), "cp " + wal + "/0* $PGDATA/pg_wal");
            assertThat(refusal(ErrorCode.RECOVERY_FAILED, copy)).contains("creates a tablespace at \"" + far + '"');
            sh(copy, "cd $PGDATA/pg_wal; for f in 00000001*; do mv $f 00000002${f#00000001}; done");
            assertThat(refusal(ErrorCode.RECOVERY_FAILED, copy)).contains("creates a tablespace");

            assertThat(FileTrees.fingerprint(far)).isEqualTo(before);
            assertThat(replay(server, far).start().sql(ROWS)).isEqualTo("4");
        }
    }

    @Test
    void aBackupsMapIsFollowedToItsOwnTablespaceOnly() {
        try (TestCluster server = running(Postgres.newest());
                TestCluster backup = TestCluster.empty(server.postgres())) {
            Path far = server.newDirectory("far");
            server.sql("create tablespace far location '" + far + "'; alter table t set tablespace far");
            server.tool("pg_basebackup", "-D", backup.directory(), "-Ft", "-c", "fast", "--no-sync");
            Path own = backup.newDirectory("own");
            sh(
                    backup,
                    "mkdir data; tar -C data -xf base.tar; tar -C data/pg_wal -xf pg_wal.tar; tar -C own -xf 1*.tar");
            SortedMap<String, String> before = backup.fingerprint();

            assertThat(refusal(ErrorCode.LINK_NOT_ALLOWED, backup)).contains("tablespace_map");
            assertThat(backup.fingerprint()).isEqualTo(before);

            sh(backup, "sed -i 's| .*| " + own + "|' data/tablespace_map");
            assertThat(replay(backup, own).start().sql(ROWS)).isEqualTo("1");
        }
    }

    @Test
    void aServerThatLooksLikeAnOriginalsIsLeftRunning() {
        try (TestCluster server = running(Postgres.newest())) {
            // As a container's server notes its directory.
            sh(server, "sed -i '2s|.*|/var/lib/postgresql/data|' $PGDATA/postmaster.pid");

            refusal(ErrorCode.SERVER_RUNNING, server);

            assertThat(server.dataDirectory().resolve("postmaster.pid")).exists();
            assertThat(server.sql(ROWS)).isEqualTo("1");
        }
    }

    @Test
    void aServerWhoseProcessesDoNotShowIsToldByItsOpenFiles() throws IOException {
        try (TestCluster cluster = running(Postgres.newest());
                TestCluster copy = TestCluster.copyOf(cluster.postgres(), cluster.dataDirectory())) {
            Path data = cluster.dataDirectory();
            try (Stream<Path> catalogs = Files.list(data.resolve("global"))) {
                assertThat(FileUsers.firstOpen(catalogs.toList(), data.resolve("global/pg_filenode.map")))
                        .isPresent();
            }
            try (InputStream _ = Files.newInputStream(copy.dataDirectory().resolve("global/1262"))) {
                assertThat(refusal(ErrorCode.SERVER_RUNNING, copy)).contains("global/1262");
            }
            assertThat(replay(copy).start().sql(ROWS)).isEqualTo("1");
        }
    }

    @Test
    void theFilesKeepTheirOwner() {
        try (TestCluster cluster = running(Postgres.newest()).crash();
                TestCluster ours = cluster.copy()) {
            String user = Command.of("id", "-un").output();
            Command.of("chown", "-R", user, ours.dataDirectory()).output();
            String owner = sh(cluster, "id -un");

            assertThat(owners(replay(cluster))).isEqualTo(owner);
            assertThat(owners(replay(ours))).isEqualTo(user);

            ServerAccount.give(ours.dataDirectory());
            assertThat(ours.start().sql(ROWS)).isEqualTo("1");
        }
    }

    private static String owners(TestCluster cluster) {
        return Command.of("sh", "-c", "find \"$0\" -printf '%u\\n' | sort -u", cluster.dataDirectory())
                .output();
    }
}
