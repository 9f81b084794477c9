package io.coldvac.service.web.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Shell;
import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Backups, snapshots and standbys are recognised, and the service's PostgreSQL makes them usable. */
class RecoverTest {
    private static final String ROWS = "select count(*), sum(id) from t";

    @AutoClose
    private static final TestService SERVICE = TestService.start("coldvac.recovery.binaries="
            + Postgres.tested().stream()
                    .map(postgres -> postgres.binDirectory().toString())
                    .collect(Collectors.joining(",")));

    private final String name = Terminal.newName();

    @AutoClose
    private final Terminal terminal = new Terminal(SERVICE).set("NAME", name);

    @AfterEach
    void deleteImage() {
        SERVICE.api().delete("/api/v1/images/" + name);
    }

    private static TestCluster running(Postgres postgres) {
        TestCluster cluster = TestCluster.initdb(postgres, "--wal-segsize=1").start();
        cluster.sql("create table t as select generate_series(1, 1000) as id");
        return cluster;
    }

    private static String blocker(JsonNode image, String state) {
        assertThat(image.path("state").asString()).as(image::toString).isEqualTo(state);
        String advice = image.path("blockers").path(0).path("detail").asString();
        assertThat(advice)
                .contains("\"recover\": true", "curl -X POST " + SERVICE.api().uri("/api/v1/images/"))
                .doesNotContain("pg_resetwal", "backup_label", SERVICE.home().toString());
        return advice;
    }

    private Terminal.Reply recover() {
        return terminal.curl("curl -X POST $IMAGES/$NAME/recover");
    }

    private void assertUsableWithAllRows(JsonNode image, Postgres postgres) {
        assertThat(image.path("usable").asBoolean()).as(image::toString).isTrue();
        try (TestCluster restored = terminal.download(name, postgres)) {
            assertThat(restored.start().sql(ROWS)).isEqualTo("1000|500500");
            assertThat(restored.sql("select pg_is_in_recovery()")).isEqualTo("f");
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void aPgbenchBackupGoesUpAndComesBackVacuumed(Postgres postgres) {
        String balance =
                "select count(*), sum(abalance), (select sum(delta) from pgbench_history) from pgbench_accounts";
        String expected;
        try (TestCluster server = running(postgres)) {
            server.tool("pgbench", "-i", "-q");
            server.tool("pgbench", "-n", "-t", 300);
            server.sql("delete from pgbench_accounts where aid % 10 = 0");
            expected = server.sql(balance);
            server.tool("pg_basebackup", "-D", "backup", "-Ft", "-c", "fast", "--no-sync");
            terminal.set("BACKUP", server.directory().resolve("backup"));
            blocker(
                    terminal.curl("tar -C $BACKUP -cf - . | curl -T - $IMAGES/$NAME")
                            .expect(201),
                    "base_backup");
        }
        ApiClient api = SERVICE.api();
        api.post("/api/v1/jobs", Map.of("image", name)).problem(422, "base_backup");
        api.post("/api/v1/jobs", Map.of("image", name, "recover", true, "options", Map.of("analyze", true)))
                .problem(403, "forbidden");

        JsonNode job =
                api.awaitEnd(api.submit(Map.of("image", name, "recover", true, "tables", List.of("pgbench_accounts"))));

        assertThat(job.path("state").asString()).as(job::toString).isEqualTo("succeeded");
        assertThat(job.at("/result/relations/0/tuplesRemaining").asLong()).isEqualTo(90_000);
        try (TestCluster restored = terminal.download(name, postgres).start()) {
            assertThat(
                            restored.sql(
                                    "create extension pgstattuple; select dead_tuple_count from pgstattuple('pgbench_accounts')"))
                    .isEqualTo("0");
            assertThat(restored.sql(balance)).isEqualTo(expected);
            restored.tool("pg_amcheck", "--install-missing", "--heapallindexed", "-t", "pgbench_*");
            restored.tool("pgbench", "-n", "-t", 20);
        }
    }

    @Test
    void takesABackupsArchivesOneByOneOrAsAForm() {
        try (TestCluster server = running(Postgres.newest())) {
            server.sql("create tablespace far location '" + server.newDirectory("far")
                    + "'; alter table t set tablespace far");
            String oid = server.sql("select oid from pg_tablespace where spcname = 'far'");
            server.tool("pg_basebackup", "-D", "backup", "-Ft", "-Z", "gzip:1", "-c", "fast", "--no-sync");
            server.stop();
            terminal.set("OID", oid).set("TOP", server.directory()).run("mv $TOP/backup/* .; rm -r $TOP/far");

            JsonNode base = terminal.curl("curl -T base.tar.gz $IMAGES/$NAME").expect(201);
            assertThat(blocker(base, "base_backup")).contains("curl -T pg_wal.tar", "curl -T " + oid + ".tar");
            assertThat(recover().problem(422, "base_backup")).contains("pg_wal.tar");
            terminal.curl("curl -T base.tar.gz $IMAGES/$NAME/parts/").problem(400, "invalid_request");
            terminal.curl("curl -T pg_wal.tar.gz $IMAGES/$NAME/parts/").expect(200);
            terminal.curl("curl -T $OID.tar.gz $IMAGES/$NAME/parts/").expect(200);
            try (TestCluster unrecovered = terminal.download(name, server.postgres())) {
                assertThat(unrecovered.start().sql(ROWS)).isEqualTo("1000|500500");
            }
            assertUsableWithAllRows(recover().expect(200), server.postgres());

            deleteImage();
            String form = "-F a=@pg_wal.tar.gz -F b=@$OID.tar.gz -F c=@base.tar.gz -F d=@backup_manifest";
            assertUsableWithAllRows(
                    terminal.curl("curl -X PUT " + form + " $IMAGES/$NAME?recover=true")
                            .expect(201),
                    server.postgres());
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void promotesAStandbyWithNoneOfItsOwnSettings(Postgres postgres) {
        try (TestCluster primary = running(postgres);
                TestCluster standby = TestCluster.empty(postgres)) {
            standby.tool(
                    "pg_basebackup",
                    "-d",
                    primary.connectionString(),
                    "-D",
                    standby.dataDirectory(),
                    "-R",
                    "-c",
                    "fast",
                    "--no-sync");
            standby.start().stop();
            terminal.set("DATA", standby.dataDirectory()).run("""
                    mkdir -m 777 traces; cp -a $DATA copy
                    for setting in restore_command recovery_end_command archive_cleanup_command; do
                        echo "$setting = 'touch $PWD/traces/$setting'"
                    done > own
                    echo "shared_preload_libraries = 'no_such_library'" >> own
                    tee -a copy/postgresql.conf copy/postgresql.auto.conf < own""");
            blocker(terminal.curl("tar -cf - copy | curl -T - $IMAGES/$NAME").expect(201), "standby");

            assertThat(recover().expect(200).path("usable").asBoolean()).isTrue();

            assertThat(terminal.resolve("traces")).isEmptyDirectory();
            try (TestCluster restored = terminal.download(name, postgres)) {
                terminal.run("cmp copy/postgresql.auto.conf $OUT/postgresql.auto.conf; cp $DATA/postgresql*.conf $OUT");
                assertThat(restored.start().sql(ROWS)).isEqualTo("1000|500500");
                assertThat(restored.sql("select timeline_id, pg_is_in_recovery() from pg_control_checkpoint()"))
                        .isEqualTo("2|f");
            }
        }
    }

    @Test
    void recoversASnapshotAndLeavesItsServerAlone() {
        try (TestCluster server = running(Postgres.newest())) {
            server.sql("select pg_create_physical_replication_slot('kept', true); checkpoint; update t set id = id");
            terminal.set("DATA", server.dataDirectory());
            assertThat(blocker(
                            terminal.curl("cp -a $DATA copy; tar -cf - copy | curl -T - $IMAGES/$NAME")
                                    .expect(201),
                            "crashed"))
                    .contains("snapshot");

            assertUsableWithAllRows(recover().expect(200), server.postgres());
            assertThat(server.sql(ROWS)).isEqualTo("1000|500500");
        }
    }

    @Test
    void recoversAnAttachedRestoreByItsPrintedCommandOrAsItIsAttached() {
        try (TestCluster server = running(Postgres.newest());
                TestCluster backup = TestCluster.empty(server.postgres())) {
            server.sql("select pg_create_physical_replication_slot('keeps_wal', true)");
            server.tool("pg_basebackup", "-D", backup.dataDirectory(), "-X", "none", "-R", "-c", "fast", "--no-sync");
            backup.configure("restore_command = 'cp " + server.dataDirectory() + "/pg_wal/%f %p'");
            try (TestCluster second = backup.copy()) {
                String attached = SERVICE.api().attach(backup.dataDirectory());
                String advice =
                        blocker(terminal.curl("curl $IMAGES/" + attached).expect(200), "base_backup");
                assertThat(Shell.commandsIn(advice)).hasSize(1);
                terminal.curl(Shell.commandsIn(advice).getFirst()).expect(200);
                assertThat(backup.start().sql(ROWS)).isEqualTo("1000|500500");

                SERVICE.api()
                        .post(
                                "/api/v1/images",
                                Map.of(
                                        "name",
                                        name,
                                        "path",
                                        second.dataDirectory().toString(),
                                        "recover",
                                        true))
                        .expect(201);
                assertThat(second.start().sql(ROWS)).isEqualTo("1000|500500");
            }
        }
    }

    @Test
    void goesOnAfterARecoveryThatWasCutOff() {
        try (TestCluster server = running(Postgres.newest())) {
            server.sql("alter system set work_mem = '7MB'");
            terminal.set("DATA", server.crash().dataDirectory())
                    .set("HOME_OF", SERVICE.home().resolve("images/" + name));
            terminal.curl("tar -C $DATA -cf - . | curl -T - $IMAGES/$NAME").expect(201);
            terminal.run("cd $HOME_OF; mkdir recovery; mv data/postgresql.auto.conf recovery");
            terminal.curl("curl $IMAGES/$NAME/archive").problem(422, "recovery_needed");

            recover().expect(200);

            try (TestCluster restored = terminal.download(name, server.postgres())) {
                assertThat(restored.start().sql("show work_mem")).isEqualTo("7MB");
            }
        }
    }

    @Test
    void saysWhyARecoveryCannotBeDone() {
        try (TestCluster server = running(Postgres.newest())) {
            server.sql("create tablespace far location '" + server.newDirectory("far") + "'");
            terminal.set("DATA", server.crash().dataDirectory());

            String outside = terminal.curl("tar -C $DATA -chf - . | curl -T - $IMAGES/$NAME?recover=true")
                    .problem(422, "recovery_failed");
            assertThat(outside).contains("is stored", "creates a tablespace");

            deleteImage();
            terminal.curl("tar -C $DATA --exclude='pg_wal/0*' -chf - . | curl -T - $IMAGES/$NAME")
                    .expect(201);
            assertThat(recover().problem(422, "recovery_failed"))
                    .contains("checkpoint record")
                    .doesNotContain("backup_label");

            try (Terminal plain = new Terminal(TestService.shared())
                    .set("DATA", server.dataDirectory())
                    .set("NAME", name)) {
                String unconfigured = plain.curl("tar -C $DATA -chf - . | curl -T - $IMAGES/$NAME?recover=true")
                        .problem(422, "recovery_needed");
                assertThat(unconfigured).contains("coldvac.recovery.binaries", "PostgreSQL " + Postgres.NEWEST);
                plain.run("curl -fsS -X DELETE $IMAGES/$NAME");
            }
        }
    }
}
