package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Lsns;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Compressed images, and pages that only become all-visible, as each kind of follower replays them. */
class SmallRecordsTest {
    /** Rows 1 to 3000 are on pages that need an image: for a dead row, or for an xmax that is cleared. */
    private static final String LOAD = """
            create extension pg_visibility;
            create table t (id int primary key, pad text);
            insert into t select g, repeat('x', 90) || g from generate_series(1, 30000) g;
            delete from t where id <= 2000 and id % 3 = 0;
            select count(*) from (select from t where id between 2001 and 3000 for share) locked;
            """;

    private static final String ROWS = "select count(*), md5(string_agg(t::text, '' order by id)) from t;";
    private static final String PAGES = "select md5(string_agg(v::text, '')) from pg_visibility('t') v;";
    private static final String FAULTS = """
            select count(*) from pg_visibility('t') where all_visible and not pd_all_visible;
            select count(*) from pg_check_visible('t');
            select count(*) from pg_check_frozen('t');
            """;
    private static final String VISIBLE = "Heap2/VISIBLE";

    static Stream<Arguments> methods() {
        return Stream.of(
                Arguments.of(Postgres.oldest(), "on"),
                Arguments.of(Postgres.newest(), "pglz"),
                Arguments.of(Postgres.newest(), "lz4"),
                Arguments.of(Postgres.newest(), "'ZSTD'"),
                Arguments.of(Postgres.version(19), "pglz"));
    }

    private static TestCluster loaded(Postgres postgres, String... settings) {
        TestCluster cluster = TestCluster.create(postgres, false, settings).start();
        cluster.sql(LOAD);
        return cluster;
    }

    private static List<WalDump.Entry> vacuum(TestCluster stopped) {
        ControlFile before = WalDump.control(stopped);
        Engine.vacuum(stopped, VacuumOptions.builder().build(), "postgres", "t");
        return WalDump.between(stopped, before, WalDump.control(stopped));
    }

    private static boolean onlyMarksVisible(WalDump.Entry record) {
        return record.kind().equals(VISIBLE)
                || (record.kind().startsWith("Heap2/PRUNE") && record.details().contains("vm_flags: 0x01"));
    }

    private static long walEnd(TestCluster stopped) {
        return WalDump.control(stopped).checkpointLsn();
    }

    @ParameterizedTest
    @MethodSource("methods")
    void aStandbyFollowsWalThatIsNoLongerThanTheServersAndThatADryRunForetells(Postgres postgres, String method) {
        try (TestCluster primary = loaded(postgres, "wal_keep_size = 1GB", "wal_compression = " + method);
                TestCluster standby = Replicas.standby(primary);
                TestCluster peer = primary.stop().copy()) {
            long start = walEnd(primary);
            peer.start().sql("vacuum t");
            long foretold = Engine.vacuum(
                            primary, VacuumOptions.builder().dryRun(true).build(), "postgres", "t")
                    .io()
                    .walBytes();

            assertThat(vacuum(primary))
                    .filteredOn(SmallRecordsTest::onlyMarksVisible)
                    .hasSizeGreaterThan(400);

            assertThat(walEnd(primary) - start)
                    .isLessThan((walEnd(peer.stop()) - start) * 115 / 100)
                    .isCloseTo(foretold, withinPercentage(5));
            Replicas.catchUp(standby, primary.start());
            assertThat(standby.sql(PAGES + ROWS)).isEqualTo(primary.sql(PAGES + ROWS));
            assertThat(standby.sql(FAULTS + "select count(*) from pg_visibility('t') where not all_visible"))
                    .isEqualTo("0\n0\n0\n0");
        }
    }

    @Test
    void aStandbyOf19GetsNoBitFromAJobThatFailsAndEveryFlagFromTheNext() throws IOException {
        try (TestCluster primary = loaded(Postgres.version(19), "wal_keep_size = 1GB");
                TestCluster standby = Replicas.standby(primary)) {
            Path index = primary.dataDirectory().resolve(primary.sql("select pg_relation_filepath('t_pkey')"));
            primary.stop();
            byte[] damaged = Files.readAllBytes(index);
            Arrays.fill(damaged, 5 * Page.BYTES + 8, 6 * Page.BYTES, (byte) 0x55);
            Files.write(index, damaged);

            assertThat(Engine.attempt(primary, VacuumOptions.builder().build(), new JobControl(), "postgres", "t")
                            .failures())
                    .isNotEmpty();

            Replicas.catchUp(standby, primary.start());
            assertThat(primary.sql(
                            "select count(*) > 400 from pg_visibility('t') where pd_all_visible and not all_visible"))
                    .isEqualTo("t");
            assertThat(standby.sql("select count(*) from pg_visibility('t') where all_visible"))
                    .isEqualTo("0");
            primary.sql("reindex table t");

            Engine.vacuum(primary.stop(), VacuumOptions.builder().build(), "postgres", "t");

            Replicas.catchUp(standby, primary.start());
            assertThat(standby.sql(PAGES + FAULTS)).isEqualTo(primary.sql(PAGES) + "\n0\n0\n0");
        }
    }

    @Test
    void walLogHintsKeepsTheImages() {
        try (TestCluster cluster = loaded(Postgres.newest(), "wal_log_hints = on")) {
            assertThat(vacuum(cluster.stop())).noneMatch(record -> record.kind().equals(VISIBLE));
        }
    }

    @Test
    void recoveryMayStopAmongTheRecordsAndAnIncrementalBackupHasTheirPages() throws IOException {
        try (TestCluster primary = loaded(
                        Postgres.newest(), "wal_keep_size = 1GB", "summarize_wal = on", "wal_compression = lz4");
                TestCluster full = Replicas.backup(primary);
                TestCluster combined = TestCluster.empty(primary.postgres())) {
            String rows = primary.sql(ROWS);
            List<WalDump.Entry> visible = vacuum(primary.stop()).stream()
                    .filter(record -> record.kind().equals(VISIBLE))
                    .toList();
            Path manifest = full.dataDirectory().resolve("backup_manifest");
            try (TestCluster increment = Replicas.backup(primary.start(), "--incremental", manifest)) {
                primary.tool(
                        "pg_combinebackup",
                        "--no-sync",
                        full.dataDirectory(),
                        increment.dataDirectory(),
                        "-o",
                        combined.dataDirectory());
            }
            assertThat(combined.start().sql(PAGES + ROWS)).isEqualTo(primary.sql(PAGES + ROWS));

            ServerAccount.give(Files.createFile(full.dataDirectory().resolve("recovery.signal")));
            full.configure(
                            "restore_command = 'cp " + primary.dataDirectory() + "/pg_wal/%f %p'",
                            "recovery_target_lsn = '"
                                    + Lsns.format(visible.get(99).lsn()) + "'",
                            "recovery_target_action = promote")
                    .start();
            Replicas.awaitTrue(full, "select not pg_is_in_recovery()");
            assertThat(full.sql("select count(*) from pg_visibility('t') where pd_all_visible and blkno > 60"))
                    .asInt()
                    .isBetween(50, 100);
            assertThat(full.sql(FAULTS + ROWS)).isEqualTo("0\n0\n0\n" + rows);
        }
    }
}
