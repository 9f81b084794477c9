package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Lsns;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BackupTest {
    private static final String VERSIONS = "io.coldvac.testing.Postgres#tested";
    /** How many places inside the job's records are tried, besides those around its first truncation. */
    private static final int TARGETS = Integer.getInteger("coldvac.recoveryTargets", 3);

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void recoveryFromAnArchiveIsSoundWhereverItStops(Postgres postgres) throws IOException {
        try (TestCluster primary = Replicas.primary(postgres)) {
            Path archive = primary.newDirectory("archive");
            primary.configure("archive_mode = on", "archive_command = 'cp %p " + archive + "/%f'");
            primary.start().sql(Shop.CREATE);
            try (TestCluster backup = Replicas.backup(primary, "--wal-method=none")) {
                String rows = primary.sql(Shop.CHURN + Shop.ROWS);
                List<WalDump.Entry> records = Replicas.vacuum(primary, "postgres");
                String laterRows = primary.sql("select stock(15001, 16000);" + Shop.ROWS);
                String later = primary.sql("select pg_current_wal_lsn()");
                String last = primary.sql("create table last (); select pg_walfile_name(pg_switch_wal())");
                Replicas.awaitTrue(primary, "select last_archived_wal >= '" + last + "' from pg_stat_archiver");
                assertThat(primary.sql("select failed_count from pg_stat_archiver"))
                        .isEqualTo("0");
                primary.stop();

                for (int target : targets(records)) {
                    restore(backup, archive, Lsns.format(records.get(target).lsn()), rows);
                }
                restore(backup, archive, later, laterRows);
            }
        }
    }

    /** Recovery stops just before each of these records, so the first one stands for a target before the job. */
    private static Set<Integer> targets(List<WalDump.Entry> records) {
        int truncation = records.stream().map(WalDump.Entry::kind).toList().indexOf("Storage/TRUNCATE");
        Set<Integer> targets = new TreeSet<>(List.of(0, truncation, truncation + 1, records.size() - 1));
        // Most records are small ones of catalogs, so the targets are spread over those of the table instead.
        int[] images = IntStream.range(0, records.size())
                .filter(i -> records.get(i).details().matches(".*rel \\d+/\\d+/\\d{5} .*"))
                .toArray();
        for (int i = 1; i <= TARGETS; i++) {
            targets.add(images[images.length * i / (TARGETS + 1)]);
        }
        return targets;
    }

    private static void restore(TestCluster backup, Path archive, String lsn, String rows) throws IOException {
        try (TestCluster restored = backup.copy()) {
            ServerAccount.give(Files.createFile(restored.dataDirectory().resolve("recovery.signal")));
            restored.configure(
                            "archive_mode = off",
                            "restore_command = 'cp " + archive + "/%f %p'",
                            "recovery_target_lsn = '" + lsn + "'",
                            "recovery_target_inclusive = off",
                            "recovery_target_action = promote")
                    .start();
            Replicas.awaitTrue(restored, "select not pg_is_in_recovery()");
            assertThat(restored.log()).contains("recovery stopping before WAL location");
            Shop.assertSound(restored, rows);
        }
    }

    @Test
    void anIncrementalBackupAcrossTheJobRestoresItsResult() {
        try (TestCluster primary =
                Replicas.primary(Postgres.newest(), "summarize_wal = on").start()) {
            String rows = primary.sql(Shop.CREATE + Shop.CHURN + Shop.ROWS);
            try (TestCluster full = Replicas.backup(primary);
                    TestCluster restored = TestCluster.empty(primary.postgres())) {
                Replicas.vacuum(primary, null);
                Path manifest = full.dataDirectory().resolve("backup_manifest");
                try (TestCluster increment = Replicas.backup(primary, "--incremental", manifest)) {
                    primary.tool(
                            "pg_combinebackup",
                            "--no-sync",
                            full.dataDirectory(),
                            increment.dataDirectory(),
                            "-o",
                            restored.dataDirectory());
                }
                String layout = "select pg_relation_size('item'), * from pg_visibility_map_summary('item')";
                assertThat(restored.start().sql(layout)).isEqualTo(primary.sql(layout));
                Shop.assertSound(restored, rows);
            }
        }
    }

    /** With the usual segments, and with spare ones that still hold the server's older records. */
    @ParameterizedTest
    @MethodSource(VERSIONS)
    void theServerSurvivesACrashRightAfterTheJob(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres).start()) {
            cluster.sql(Shop.CREATE + Shop.CHURN + "select pg_switch_wal(); checkpoint;".repeat(2));
            // Leaves the job half a megabyte of the current segment.
            cluster.sql("""
                    select pg_logical_emit_message(false, '', repeat('x', (15 << 20) + (1 << 19)
                        - ((pg_current_wal_insert_lsn() - '0/0') % (16 << 20))::int))""");
            ControlFile before = WalDump.control(cluster.stop());
            WalLayout layout = new WalLayout(cluster.dataDirectory().resolve("pg_wal"), before);
            long next = layout.segmentStart(before.checkpointLsn()) + layout.segmentBytes();
            assertThat(layout.segmentPath(next)).exists();

            assertThat(Replicas.vacuum(cluster, null).getLast().lsn()).isGreaterThan(next);
            String rows = cluster.sql("select stock(15001, 16000);" + Shop.ROWS);

            Shop.assertSound(cluster.crash().start(), rows);
        }
    }
}
