package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Lsns;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.slice.SliceApply;
import io.coldvac.engine.slice.SliceExport;
import io.coldvac.engine.slice.SliceRequest;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.Vacuum;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Standbys, archives and backups either follow a job or stop at it, and the user hears of it first. */
class FollowersTest {
    private static final String VERSIONS = "io.coldvac.testing.Postgres#tested";
    private static final VacuumOptions FULL = VacuumOptions.builder().build();
    private static final VacuumOptions NONE = FULL.toBuilder().wal(WalMode.NONE).build();
    private static final String TABLE = """
            create table t (id int primary key);
            insert into t select generate_series(1, 5000);
            delete from t where id % 2 = 0;
            """;
    private static final String STOPPED = "FATAL: +WAL was generated with \"?wal_level=minimal";

    private static final String STOPPED_AT_TABLESPACE =
            "FATAL: .*/dev/null/coldvac changed tables without WAL here; take a new base backup";
    private static final String SLOT = "select pg_create_logical_replication_slot('feed', 'test_decoding');";

    static Stream<Arguments> versionsWithAndWithoutASlot() {
        return Postgres.formats().stream()
                .flatMap(postgres -> Stream.of(Arguments.of(postgres, false), Arguments.of(postgres, true)));
    }

    @ParameterizedTest
    @MethodSource("versionsWithAndWithoutASlot")
    void withoutWalAStandbyAndAnArchiveRecoveryStop(Postgres postgres, boolean slot) throws IOException {
        boolean tablespace = slot && postgres.major() >= 16;
        String stopped = tablespace ? STOPPED_AT_TABLESPACE : STOPPED;
        List<String> records = new ArrayList<>(List.of(tablespace ? "Tablespace/CREATE" : "XLOG/PARAMETER_CHANGE"));
        if (tablespace && postgres.major() >= 17) {
            records.add("XLOG/CHECKPOINT_REDO");
        }
        records.add("XLOG/CHECKPOINT_SHUTDOWN");
        try (TestCluster primary = Replicas.primary(postgres, "wal_level = logical")) {
            Path archive = primary.newDirectory("archive");
            primary.configure("archive_mode = on", "archive_command = 'cp %p " + archive + "/%f'");
            primary.start().sql(TABLE + (slot ? SLOT : "") + "create extension pageinspect");
            try (TestCluster backup = Replicas.backup(primary);
                    TestCluster standby = Replicas.standby(primary)) {
                ControlFile before = WalDump.control(primary.stop());

                VacuumResult result = Engine.vacuum(primary, NONE, "postgres", "t");

                assertThat(result.warnings()).singleElement().asString().contains("will stop at this job");
                assertThat(WalDump.between(primary, before, WalDump.control(primary)))
                        .extracting(WalDump.Entry::kind)
                        .isEqualTo(records);
                assertThat(primary.start()
                                .sql("select lsn > '" + Lsns.format(before.checkpointLsn())
                                        + "' from page_header(get_raw_page('t', 0))"))
                        .as("a backup that picks pages by LSN takes this one")
                        .isEqualTo("t");
                assertStops(standby, stopped);
                assertThat(standby.dataDirectory().resolve("pg_tblspc")).isEmptyDirectory();
                assertThat(startUntilItStops(standby)).as("at its next start").containsPattern(stopped);

                String last = primary.sql("insert into t values (0); select pg_walfile_name(pg_switch_wal())");
                Replicas.awaitTrue(primary, "select last_archived_wal >= '" + last + "' from pg_stat_archiver");
                ServerAccount.give(Files.createFile(backup.dataDirectory().resolve("recovery.signal")));
                backup.configure("hot_standby = off", "restore_command = 'cp " + archive + "/%f %p'");
                assertThat(startUntilItStops(backup)).containsPattern(stopped);
            }
            try (TestCluster rebuilt = Replicas.standby(primary)) {
                assertThat(rebuilt.sql("select count(*) from t")).isEqualTo("2501");
            }
        }
    }

    @Test
    void aStandbyStopsAtAShrinkWithItsOwnTableWhole() {
        try (TestCluster primary = Replicas.primary(Postgres.newest()).start()) {
            String file = primary.sql(TABLE + "select pg_relation_filepath('t')");
            try (TestCluster standby = Replicas.standby(primary)) {
                VacuumResult result = Engine.vacuum(
                        primary.stop(), NONE.toBuilder().full(true).build(), "postgres", "t");

                assertThat(result.warnings()).singleElement().asString().contains("will stop at this job");
                primary.start();
                assertStops(standby, STOPPED);
                assertThat(standby.dataDirectory().resolve(file))
                        .hasSize(8192L * result.relations().getFirst().pagesBefore());
                assertThat(primary.dataDirectory().resolve(file)).hasSize(8192L * 12);
            }
        }
    }

    /** Returns the log of this start alone. */
    private static String startUntilItStops(TestCluster follower) throws IOException {
        Path log = follower.directory().resolve("stopping.log");
        follower.tryTool("pg_ctl", "start", "-l", log, "-o", "-k " + follower.directory());
        Awaitility.await().atMost(Replicas.PATIENCE).until(() -> !follower.isRunning());
        return Files.readString(log);
    }

    private static void assertStops(TestCluster standby, String message) {
        Awaitility.await().atMost(Replicas.PATIENCE).until(() -> !standby.isRunning());
        assertThat(standby.log()).containsPattern(message);
    }

    static Stream<Arguments> thoseWithIncrementalBackups() {
        return versionsWithAndWithoutASlot()
                .filter(arguments -> ((Postgres) arguments.get()[0]).major() >= 17)
                .filter(arguments -> ((Postgres) arguments.get()[0]).has("pg_basebackup"));
    }

    @ParameterizedTest
    @MethodSource("thoseWithIncrementalBackups")
    void withoutWalAnIncrementalBackupIsRefusedUntilThereIsANewFullOne(Postgres postgres, boolean slot) {
        try (TestCluster primary = Replicas.primary(postgres, "summarize_wal = on", "wal_level = logical")
                .start()) {
            primary.sql(TABLE + (slot ? SLOT : ""));
            try (TestCluster full = Replicas.backup(primary)) {
                Engine.vacuum(primary.stop(), NONE, "postgres", "t");

                Path manifest = full.dataDirectory().resolve("backup_manifest");
                assertThat(primary.start()
                                .tryTool("pg_basebackup", "-D", "delta", "-c", "fast", "-i", manifest)
                                .err())
                        .contains("WAL summaries are required");
            }
            try (TestCluster full = Replicas.backup(primary);
                    TestCluster restored = TestCluster.empty(postgres)) {
                primary.sql("insert into t values (0)");
                Path delta = primary.newDirectory("later");
                Path manifest = full.dataDirectory().resolve("backup_manifest");
                primary.tool("pg_basebackup", "-D", delta, "-c", "fast", "-N", "-i", manifest);
                primary.tool("pg_combinebackup", "-N", "-o", restored.dataDirectory(), full.dataDirectory(), delta);
                assertThat(restored.start().sql("select count(*) from t")).isEqualTo("2501");
            }
        }
    }

    @Test
    void aSliceThatIsAppliedWithoutWalStopsAStandby() {
        try (TestCluster primary = Replicas.primary(Postgres.newest()).start();
                Scratch scratch = Scratch.create()) {
            primary.sql(TABLE);
            try (TestCluster standby = Replicas.standby(primary)) {
                Path slice = scratch.resolve("slice");
                ClusterLocation origin = Engine.location(primary.stop());
                new SliceExport(WalRig.STORAGE)
                        .toPath(new SliceRequest(origin, null, List.of("t")), slice, new WorkControl());
                new Vacuum(WalRig.STORAGE)
                        .run(new VacuumRequest(ClusterLocation.of(slice), null, List.of(), FULL), new JobControl());

                assertThat(new SliceApply(WalRig.STORAGE, false)
                                .run(slice, origin, WalMode.NONE, new WorkControl())
                                .warnings())
                        .anyMatch(warning -> warning.contains("will stop at this job"));

                primary.start();
                assertStops(standby, STOPPED);
            }
        }
    }

    @Test
    void aStandbyFollowsAJobWithoutWalThatHasOnlyUnloggedTablesOrNothingToDo() {
        try (TestCluster primary = Replicas.primary(Postgres.newest()).start()) {
            primary.sql(TABLE + TABLE.replace("table t", "unlogged table t").replace(" t ", " u "));
            try (TestCluster standby = Replicas.standby(primary)) {
                Engine.vacuum(primary.stop(), FULL, "postgres", "t");
                // The first job froze the table and used a transaction id, so relfrozenxid can advance once more.
                Engine.vacuum(primary, FULL, "postgres", "t");
                Map<String, String> vacuumed = primary.fingerprintWithoutStatistics();
                Engine.vacuum(primary, NONE, "postgres", "t");
                assertThat(primary.fingerprintWithoutStatistics()).isEqualTo(vacuumed);

                assertThat(Engine.vacuum(primary, NONE, "postgres", "u").warnings())
                        .isEmpty();

                Replicas.catchUp(standby, primary.start());
                assertThat(standby.sql("select reltuples from pg_class where relname = 'u'"))
                        .isEqualTo("2500");
            }
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aLogicalSlotDecodesAcrossAJobWithoutWal(Postgres postgres) {
        try (TestCluster primary =
                Replicas.primary(postgres, "wal_level = logical").start()) {
            primary.sql(TABLE + SLOT + "insert into t values (-1)");
            ControlFile before = WalDump.control(primary.stop());

            VacuumResult result = Engine.vacuum(primary, NONE, "postgres", "t");

            assertThat(result.relations().getFirst().tuplesRemoved()).isEqualTo(2500);
            assertThat(result.io().walBytes()).isZero();
            assertThat(WalDump.control(primary).nextXid()).isEqualTo(before.nextXid());
            primary.start().sql("insert into t values (0)");
            assertThat(primary.crash()
                            .start()
                            .sql(
                                    "select data from pg_logical_slot_get_changes('feed', null, null) where data like 'table%'")
                            .lines())
                    .containsExactly("table public.t: INSERT: id[integer]:-1", "table public.t: INSERT: id[integer]:0");
        }
    }

    /** That version takes its limits from the checkpoint record, and not from the control file. */
    @Test
    void theOldestServerStartsFromTheLimitsOfAJobWithoutWal() {
        try (TestCluster cluster = TestCluster.create(Postgres.oldest()).start()) {
            cluster.sql(TABLE);
            int before = WalDump.control(cluster.stop()).limits().oldestXid();

            Engine.attempt(cluster, NONE.toBuilder().freeze(true).build(), new JobControl(), null);

            int after = WalDump.control(cluster).limits().oldestXid();
            assertThat(after).isGreaterThan(before);
            assertThat(cluster.start().sql("checkpoint; select oldest_xid from pg_control_checkpoint()"))
                    .isEqualTo(String.valueOf(after));
        }
    }

    @Test
    void aMinimalWalIsLeftAlone() {
        try (TestCluster cluster =
                TestCluster.create(Postgres.newest(), true, "wal_level = minimal", "max_wal_senders = 0")) {
            cluster.start().sql(TABLE);
            long checkpoint = WalDump.control(cluster.stop()).checkpointLsn();

            Engine.vacuum(cluster, NONE, "postgres", "t");

            assertThat(WalDump.control(cluster).checkpointLsn()).isEqualTo(checkpoint);
            assertThat(cluster.start().sql("select count(*) from t")).isEqualTo("2500");
        }
    }

    @Test
    void aDirectoryWithoutPgWalIsRefusedOnlyIfSomethingSeemsToFollowIt() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            cluster.sql(TABLE);
            Files.move(
                    cluster.stop().dataDirectory().resolve("pg_wal"),
                    cluster.directory().resolve("away"));
            Map<String, String> before =
                    cluster.configure("wal_keep_size = 1GB").fingerprint();

            assertThatThrownBy(() -> Engine.vacuum(cluster, NONE, "postgres", "t"))
                    .hasMessageContainingAll("pg_wal is missing", "wal_keep_size");
            assertThat(cluster.fingerprint()).isEqualTo(before);

            VacuumResult result =
                    Engine.attempt(cluster.configure("wal_keep_size = 0"), NONE, new JobControl(), "postgres", "t");
            assertThat(result.relations().getFirst().tuplesRemoved()).isEqualTo(2500);
        }
    }

    @ParameterizedTest
    @EnumSource(WalMode.class)
    void ptracksMapGoesWithTheFirstChange(WalMode wal) throws IOException {
        VacuumOptions options = FULL.toBuilder().wal(wal).build();
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            cluster.sql(TABLE);
            Path map = Files.createFile(cluster.stop().dataDirectory().resolve("global/ptrack.map"));

            assertThat(Engine.vacuum(cluster, options.toBuilder().dryRun(true).build(), "postgres", "t")
                            .warnings())
                    .anyMatch(warning -> warning.contains("ptrack"));
            assertThat(map).exists();
            Engine.vacuum(cluster, options, "postgres", "t");
            assertThat(map).doesNotExist();

            // A job with WAL uses up an id, so the next one still advances the frozen table's relfrozenxid.
            RelationResult settled =
                    Engine.vacuum(cluster, options, "postgres", "t").relations().getFirst();
            assertThat(settled.frozenXidAfter() - settled.frozenXidBefore()).isEqualTo(wal == WalMode.FULL ? 1 : 0);

            Files.createFile(map);
            Engine.vacuum(cluster, options, "postgres", "t");
            assertThat(map).as("after a job that changed nothing").exists();
        }
    }

    @Test
    void tooMuchWalIsAnnouncedBeforeAnyWriteAndTheAdviceSavesTheStandby() throws Exception {
        try (TestCluster primary =
                Replicas.primary(Postgres.newest(), "wal_keep_size = '1024 kB'").start()) {
            primary.sql(TABLE.replace("5000", "120000"));
            try (TestCluster standby = Replicas.standby(primary)) {
                Replicas.catchUp(standby, primary);
                primary.stop();
                standby.stop();
                VacuumOptions dryRun = FULL.toBuilder().dryRun(true).build();
                String warning = String.join(
                        "", Engine.vacuum(primary, dryRun, "postgres", "t").warnings());
                assertThat(warning).contains("standby without a slot", "wal_keep_size keeps 1 MB");

                JobControl control = new JobControl();
                List<Long> walWhenWarned = new ArrayList<>();
                control.onWarning(_ -> walWhenWarned.add(control.io().summary().walBytes()));
                assertThat(Engine.attempt(primary, FULL, control, "postgres", "t")
                                .warnings())
                        .singleElement()
                        .asString()
                        .contains("standby without a slot");
                assertThat(walWhenWarned).containsExactly(0L);

                String command = warning.substring(warning.indexOf("run: ") + "run: ".length());
                assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor())
                        .isZero();
                primary.start().sql("checkpoint");
                Replicas.catchUp(standby.start(), primary);
                assertThat(Engine.vacuum(
                                        primary.stop(),
                                        dryRun.toBuilder().freeze(true).build(),
                                        "postgres",
                                        "t")
                                .warnings())
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void noFreeSpaceMapPointsPastTheEndOfAStandbysFile(Postgres postgres) throws IOException {
        try (TestCluster primary = Replicas.primary(postgres).start()) {
            String files = primary.sql(TABLE + """
                    create extension pg_freespacemap;
                    alter table t set (vacuum_truncate = off);
                    select pg_relation_filepath(name) from unnest(array['t', 't_pkey']) name""");
            try (TestCluster standby = Replicas.standby(primary)) {
                primary.stop();
                // As the server's bulk extension leaves them.
                for (String file : files.lines().toList()) {
                    Files.write(primary.dataDirectory().resolve(file), new byte[5 * 8192], StandardOpenOption.APPEND);
                }

                Engine.vacuum(primary, FULL, "postgres", "t");

                Replicas.catchUp(standby, primary.start());
                String offered =
                        "select max(blkno) from unnest(array['t', 't_pkey']) name, pg_freespace(name::regclass)"
                                + " where avail > 0 group by name order by name;"
                                + "select pg_relation_size('t'), pg_relation_size('t_pkey')";
                assertThat(standby.sql(offered)).isEqualTo(primary.sql(offered));
                standby.sql("select pg_promote(); insert into t select generate_series(5001, 15000)");
                assertThat(standby.log()).doesNotContain("ERROR", "WARNING");
            }
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aCatalogsBtreeIsSoundAfterEachOfItsRecords(Postgres postgres) throws IOException {
        try (TestCluster primary = Replicas.primary(postgres).start()) {
            String index = primary.sql("""
                    create extension amcheck;
                    do $$ begin perform lo_from_bytea(100000 + g, 'x') from generate_series(1, 3000) g; end $$;
                    delete from pg_largeobject where loid between 100400 and 102600;
                    select pg_relation_filenode('pg_largeobject_loid_pn_index')""");
            try (TestCluster backup = Replicas.backup(primary, "--write-recovery-conf")) {
                List<WalDump.Entry> records = Replicas.vacuum(primary, "postgres", "pg_catalog.pg_largeobject").stream()
                        .filter(record -> record.details().contains("/" + index + " blk"))
                        .toList();
                assertThat(records)
                        .as("a deletion of pages")
                        .anyMatch(record -> record.details().contains("blkref #3"));

                for (WalDump.Entry record : records) {
                    backup.configure("recovery_target_lsn = '" + Lsns.format(record.lsn()) + "'");
                    Replicas.awaitTrue(backup.start(), "select pg_get_wal_replay_pause_state() = 'paused'");
                    try (TestCluster promoted = backup.stop().copy()) {
                        promoted.configure("recovery_target_action = promote").start();
                        Replicas.awaitTrue(promoted, "select not pg_is_in_recovery()");
                        assertThat(promoted.sql("""
                                        select from bt_index_parent_check('pg_largeobject_loid_pn_index', true, true);
                                        set enable_seqscan = off;
                                        select count(*) from pg_largeobject where loid > 0""")).endsWith("799");
                    }
                }
            }
        }
    }
}
