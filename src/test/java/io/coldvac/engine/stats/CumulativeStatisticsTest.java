package io.coldvac.engine.stats;

import static io.coldvac.testing.Clusters.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.slice.SliceApply;
import io.coldvac.engine.slice.SliceExport;
import io.coldvac.engine.slice.SliceRequest;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Clusters;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The server reads what a job wrote, and shows what it would after its own VACUUM. */
class CumulativeStatisticsTest {
    private static final Map<Postgres, TestCluster> BASES = new HashMap<>();
    private static final VacuumOptions DEFAULTS = VacuumOptions.builder().build();
    private static final String[] TABLES = {"t", "uncounted", "pg_catalog.pg_auth_members"};

    private static final String VACUUM_COUNTERS = """
            select relname, n_live_tup, n_dead_tup, n_ins_since_vacuum, vacuum_count,
                last_vacuum between now() - interval '10 min' and now()
            from pg_stat_all_tables
            where relname in ('t', 'u', 'uncounted', 'pg_auth_members', 'pg_toast_' || 't'::regclass::oid)
            order by 1;""";

    private static final String OTHER_COUNTERS = """
            select relname, n_tup_ins, n_tup_del, n_mod_since_analyze, last_autovacuum, autovacuum_count, analyze_count
            from pg_stat_user_tables order by 1;
            select calls from pg_stat_user_functions;
            select stats_reset from pg_stat_archiver;""";

    @AfterAll
    static void removeBases() {
        BASES.values().forEach(TestCluster::close);
    }

    private static TestCluster cluster(Postgres postgres) {
        return BASES.computeIfAbsent(postgres, CumulativeStatisticsTest::build).copy();
    }

    /** Its statistics have an entry of every kind, but none for the table {@code uncounted}. */
    private static TestCluster build(Postgres postgres) {
        TestCluster cluster = TestCluster.initdb(postgres, "--wal-segsize=1")
                .configure("autovacuum = off", "wal_level = logical", "track_functions = all")
                .start();
        cluster.sql("""
                create function f() returns int language plpgsql as 'begin return 1; end';
                select f();
                create subscription s connection 'dbname=unused' publication p with (connect = false);
                create role a; create role b; grant a to b; revoke a from b;
                create table t (id int primary key, body text);
                alter table t alter body set storage external;
                insert into t select g, repeat('x', case when g <= 20 then 5000 else 9 end) from generate_series(1, 900) g;
                delete from t where id % 3 = 0;
                create table u as select generate_series(1, 50) id;
                delete from u where id > 40;
                select pg_create_logical_replication_slot('slot', 'pgoutput');""");
        cluster.stop().start().sql("""
                set track_counts = off;
                create table uncounted as select generate_series(1, 70) id;""");
        return cluster.stop();
    }

    private static Path tableFile(TestCluster cluster) {
        int database = Clusters.open(cluster).database("postgres").oid();
        return cluster.dataDirectory()
                .resolve(cluster.postgres().major() == 14 ? "pg_stat/db_" + database + ".stat" : "pg_stat/pgstat.stat");
    }

    private static String afterTheServersVacuum(TestCluster cluster, String tables, String query) {
        cluster.start().sql("vacuum " + tables);
        return cluster.stop().start().sql(query);
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void tablesToastAndSharedCatalogs(Postgres postgres) throws IOException {
        try (TestCluster ours = cluster(postgres);
                TestCluster theirs = cluster(postgres)) {
            Path file = tableFile(ours);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
            Map<String, Object> ownership = Files.readAttributes(file, "unix:uid,gid,mode");

            assertThat(Engine.vacuum(ours, DEFAULTS, "postgres", TABLES).warnings())
                    .noneMatch(warning -> warning.contains("statistics"));

            assertThat(Files.readAttributes(file, "unix:uid,gid,mode")).isEqualTo(ownership);
            String query = VACUUM_COUNTERS + OTHER_COUNTERS;
            assertThat(ours.start().sql(query))
                    .contains("t|600|0|0|1|t", "u|40|10|50|0|", "uncounted|70|0|0|1|t")
                    .isEqualTo(afterTheServersVacuum(theirs, String.join(", ", TABLES), query));
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void aClusterWithoutStatisticsGetsThem(Postgres postgres) throws IOException {
        try (TestCluster cluster = cluster(postgres)) {
            Path directory = cluster.dataDirectory().resolve("pg_stat");
            for (String name : STORAGE.list(directory)) {
                Files.delete(directory.resolve(name));
            }
            Engine.vacuum(cluster, DEFAULTS, "postgres", TABLES);
            Engine.vacuum(cluster, DEFAULTS, "postgres", "t");

            assertThat(cluster.start().sql(VACUUM_COUNTERS))
                    .contains("t|600|0|0|2|t", "u|0|0|0|0|", "uncounted|70|0|0|1|t")
                    .containsPattern("pg_auth_members\\|\\d+\\|\\d\\|0\\|1\\|t");
            StringBuilder resets = new StringBuilder("select true");
            for (String view : cluster.sql("""
                    select attrelid::regclass from pg_attribute
                    where attname = 'stats_reset' and attrelid::regclass::text ~ 'archiver|writer|pointer|_io|slru|_wal'
                    """).lines().toList()) {
                resets.append(
                        " and (select bool_and(stats_reset > now() - interval '10 min') from %s)".formatted(view));
            }
            assertThat(cluster.sql(resets.toString())).isEqualTo("t");
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void aFileThatIsNotUnderstoodIsLeftAlone(Postgres postgres) throws IOException {
        try (TestCluster cluster = cluster(postgres)) {
            Path file = tableFile(cluster);
            byte[] sound = Files.readAllBytes(file);
            byte[] otherFormat = sound.clone();
            otherFormat[0]++;
            ByteBuffer customKind = ByteBuffer.allocate(sound.length + 25).order(ByteOrder.LITTLE_ENDIAN);
            customKind.put(sound, 0, sound.length - 1).put((byte) 'S').putInt(25);
            customKind.put(customKind.capacity() - 1, (byte) 'E');

            for (byte[] content : List.of(
                    otherFormat,
                    customKind.array(),
                    new byte[0],
                    Arrays.copyOf(sound, sound.length - 1),
                    Arrays.copyOf(sound, sound.length - 9),
                    Arrays.copyOf(sound, sound.length + 1))) {
                Files.write(file, content);
                VacuumResult result = Engine.attempt(cluster, DEFAULTS, new JobControl(), "postgres", "u");

                assertThat(result.failures()).isEmpty();
                assertThat(result.warnings())
                        .anyMatch(warning -> warning.contains(file.toString()) && warning.contains("left alone"));
                assertThat(file).hasBinaryContent(content);
            }
        }
    }

    @Test
    void onlyFinishedTablesCount() throws IOException {
        try (TestCluster cluster = cluster(Postgres.newest())) {
            VacuumOptions serial = DEFAULTS.toBuilder().parallel(0).build();
            JobControl cancelling = new JobControl();
            cancelling.setThrottle((_, _, _) -> {
                if (cancelling.tables().stream().anyMatch(row -> row.relname().equals("public.t"))) {
                    cancelling.cancel();
                }
                return 0;
            });
            assertThat(Engine.attempt(cluster, serial, cancelling, "postgres", "u", "t")
                            .cancelled())
                    .isTrue();
            Clusters.patch(Clusters.table(Clusters.open(cluster), "t").file().path(), 12, 0xFF, 0xFF);
            assertThat(Engine.attempt(cluster, serial, new JobControl(), "postgres", "u", "t")
                            .failures())
                    .hasSize(1);
            Engine.attempt(cluster, serial.toBuilder().dryRun(true).build(), new JobControl(), "postgres", "u");

            assertThat(cluster.start().sql(VACUUM_COUNTERS)).contains("u|40|0|0|2|t", "t|600|300|900|0|");
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void aSliceBringsItsVacuumsBack(Postgres postgres) {
        try (TestCluster ours = cluster(postgres);
                TestCluster theirs = cluster(postgres)) {
            Path slice = ours.directory().resolve("slice");
            new SliceExport(STORAGE)
                    .toPath(new SliceRequest(Engine.location(ours), null, List.of("t", "u")), slice, new WorkControl());
            for (int job = 0; job < 2; job++) {
                new Vacuum(STORAGE)
                        .run(
                                new VacuumRequest(ClusterLocation.of(slice), null, List.of("t"), DEFAULTS),
                                new JobControl());
            }
            new SliceApply(STORAGE, false).run(slice, Engine.location(ours), WalMode.FULL, new WorkControl());

            assertThat(ours.start().sql(VACUUM_COUNTERS))
                    .contains("t|600|0|0|2|t", "u|40|10|50|0|")
                    .isEqualTo(afterTheServersVacuum(theirs, "t; vacuum t", VACUUM_COUNTERS));
        }
    }
}
