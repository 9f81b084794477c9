package io.coldvac.engine.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Command;
import io.coldvac.testing.Daemon;
import io.coldvac.testing.Etcd;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.Shell;
import io.coldvac.testing.TestCluster;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** The commands of docs/recipes.md, on real servers. */
class RecipesTest {
    private static final String GOLDEN = "/srv/golden";
    private static final String FILL =
            "create table orders as select generate_series(1, 1000) as id; delete from orders where id > 600";
    private static final String STATE = """
            select reltuples, relallvisible = relpages, exists (select from pg_stats where tablename = relname)
            from pg_class where relname = 'orders'""";
    private static final String FINISHED = "600|t|t";

    @Test
    void pgBasebackup() throws IOException {
        try (TestCluster server = Replays.running(Postgres.newest());
                TestCluster golden = TestCluster.empty(server.postgres())) {
            server.sql(FILL);

            follow(server, "pg_basebackup", Map.of(GOLDEN, golden.dataDirectory()));

            assertThat(golden.start().sql(STATE)).isEqualTo(FINISHED);
        }
    }

    @Test
    void pgBackRest() throws IOException {
        try (TestCluster server = TestCluster.initdb(Postgres.oldest(), "--wal-segsize=1");
                TestCluster golden = TestCluster.empty(server.postgres())) {
            String program = Replays.backUpWithPgBackRest(server);
            server.sql(FILL);
            Replays.sh(server, program + " --stanza=main check");

            follow(server, "pgBackRest", Map.of("pgbackrest ", program + " ", GOLDEN, golden.dataDirectory()));

            assertThat(golden.start().sql(STATE)).isEqualTo(FINISHED);
        }
    }

    @Test
    void debian() throws IOException {
        Path tools = Tools.directory("pg_createcluster");
        int major = Integer.parseInt(
                Command.of("sh", "-c", "ls -v /usr/lib/postgresql | tail -1").output());
        try (TestCluster cluster =
                TestCluster.empty(new Postgres(major, Path.of("/usr/lib/postgresql/" + major + "/bin")))) {
            String tool = "PG_CLUSTER_CONF_ROOT=" + cluster.newDirectory("etc") + " " + tools + "/";
            String control = tool + "pg_ctlcluster " + major + " recipe";
            Replays.sh(
                    cluster,
                    tool + "pg_createcluster " + major + " recipe -d $PGDATA -s $PWD -l $PWD/log -p 5432"
                            + " -o listen_addresses= -o external_pid_file= -- -A trust -U postgres -N; " + control
                            + " start");
            String psql = "psql -h $PWD -p 5432 -U postgres -XAtc ";
            try {
                Replays.sh(cluster, psql + '"' + FILL + '"');

                follow(
                        cluster,
                        "A Debian or Ubuntu cluster",
                        Map.of(
                                "pg_ctlcluster 18 main",
                                control,
                                "/var/lib/postgresql/18/main",
                                cluster.dataDirectory()));

                assertThat(Replays.sh(cluster, psql + '"' + STATE + '"')).isEqualTo(FINISHED);
            } finally {
                Shell.command(cluster, control + " stop -m immediate").run();
            }
        }
    }

    @Test
    void patroni() throws IOException {
        String store = "127.0.0.1:" + Tools.freePort();
        try (Scratch scratch = Scratch.create();
                Daemon _ = Etcd.start(scratch.resolve("etcd"), "http://" + store);
                TestCluster cluster = TestCluster.initdb(Postgres.oldest(), "--wal-segsize=1")) {
            cluster.listenOnLoopback();
            // ANALYZE lasts for more than one of Patroni's rounds.
            cluster.start().sql(FILL + """
                    ; create function slow(int) returns int immutable language sql as 'select $1';
                    create table one as select 1 id;
                    create index on one (slow(id));
                    create or replace function slow(int) returns int immutable language sql as 'select $1 from pg_sleep(1.5)'
                    """);
            Path config = Files.writeString(cluster.directory().resolve("patroni.yml"), """
                    scope: recipe
                    name: one
                    etcd3: {host: "%1$s"}
                    restapi: {listen: "%2$s", connect_address: "%2$s"}
                    bootstrap: {dcs: {loop_wait: 1}}
                    postgresql:
                      listen: 127.0.0.1:%3$s
                      data_dir: %4$s/data
                      bin_dir: %5$s
                      parameters: {unix_socket_directories: %4$s}
                      authentication: {superuser: {username: postgres}, replication: {username: postgres}}
                    """.formatted(
                            store,
                            "127.0.0.1:" + Tools.freePort(),
                            cluster.sql("show port"),
                            cluster.directory(),
                            cluster.postgres().binDirectory()));
            String control = "no_proxy=127.0.0.1 " + Tools.directory("patroni") + "/patronictl -c " + config;
            Callable<Boolean> leads =
                    () -> Replays.sh(cluster, control + " list -f tsv").contains("Leader\trunning");
            Command patroni =
                    Shell.command(cluster, "no_proxy=127.0.0.1 exec " + Tools.program("patroni") + " " + config);

            try (Daemon daemon = Daemon.start(patroni)) {
                daemon.await(leads);
                // On a server with other settings than its own, Patroni would spend the pause trying to reload them.
                Replays.sh(cluster, control + " restart --force recipe");
                daemon.await(leads);

                follow(cluster, "Patroni", Map.of("patronictl", control, "/srv/patroni", cluster.dataDirectory()));

                daemon.await(leads);
                assertThat(daemon.log()).contains("is not postmaster").doesNotContain("secondary", "standby");
                assertThat(cluster.sql(STATE)).isEqualTo(FINISHED);
                assertThat(cluster.sql("select timeline_id from pg_control_checkpoint()"))
                        .isEqualTo("1");
            }
        }
    }

    @Test
    void aCloneOfARunningServer() throws IOException {
        try (TestCluster server = Replays.running(Postgres.newest());
                TestCluster golden = TestCluster.empty(server.postgres())) {
            // With nothing left to write, a copy is as good as a snapshot.
            server.sql(FILL + "; checkpoint");
            Replays.sh(server, "cp -a $PGDATA " + golden.dataDirectory());
            Files.createDirectory(
                    golden.dataDirectory().resolve("lost+found"), PosixFilePermissions.asFileAttribute(Set.of()));

            follow(golden, "A ZFS or LVM clone", Map.of(GOLDEN, golden.dataDirectory()));

            assertThat(golden.start().sql(STATE)).isEqualTo(FINISHED);
            assertThat(server.sql("select count(*) from orders")).isEqualTo("600");
        }
    }

    private static void follow(TestCluster cluster, String heading, Map<String, Object> words) throws IOException {
        run(cluster, commands(heading, words));
    }

    private static void run(TestCluster cluster, String commands) {
        commands.lines().forEach(line -> Replays.sh(cluster, line));
    }

    /** The last block under a heading, with the test's own words in place of the example's. */
    private static String commands(String heading, Map<String, Object> words) throws IOException {
        String section = Files.readString(Path.of("docs/recipes.md"))
                .split("\n## " + heading + "\n", -1)[1]
                .split("\n## ", -1)[0];
        String block =
                section.substring(section.lastIndexOf("```sh\n") + "```sh\n".length(), section.lastIndexOf("```"));
        for (Map.Entry<String, Object> word : words.entrySet()) {
            block = block.replace(word.getKey(), word.getValue().toString());
        }
        return block;
    }
}
