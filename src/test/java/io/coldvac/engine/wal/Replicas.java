package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** Standbys and backups of a running primary. */
final class Replicas {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final String FOLLOW = "--write-recovery-conf";

    private Replicas() {}

    /** A cluster in small segments, so that a small job fills several. It keeps them for its standbys. */
    static TestCluster primary(Postgres postgres, String... settings) {
        return TestCluster.initdb(postgres, "--data-checksums", "--wal-segsize=1")
                .configure("wal_keep_size = 1GB")
                .configure(settings);
    }

    static TestCluster backup(TestCluster primary, Object... options) {
        if (!primary.postgres().has("pg_basebackup")) {
            return coldCopy(primary, List.of(options));
        }
        TestCluster backup = TestCluster.empty(primary.postgres());
        primary.command("pg_basebackup")
                .with("-D", backup.dataDirectory(), "--checkpoint=fast", "--no-sync")
                .with(options)
                .output();
        return backup;
    }

    /** A running standby that cancels a conflicting reader at once. */
    static TestCluster standby(TestCluster primary, String... settings) {
        return backup(primary, FOLLOW)
                .configure("max_standby_streaming_delay = 0", "max_standby_archive_delay = 0")
                .configure("wal_retrieve_retry_interval = 50ms")
                .configure(settings)
                .start();
    }

    /** For a version without pg_basebackup. It restarts the primary. */
    private static TestCluster coldCopy(TestCluster primary, List<Object> options) {
        assertThat(options).isSubsetOf(FOLLOW);
        TestCluster copy = primary.stop().copy();
        primary.start();
        if (options.contains(FOLLOW)) {
            copy.configure("primary_conninfo = '" + primary.connectionString() + "'");
            try {
                ServerAccount.give(Files.createFile(copy.dataDirectory().resolve("standby.signal")));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return copy;
    }

    static void catchUp(TestCluster standby, TestCluster primary) {
        String lsn = primary.sql("select pg_current_wal_flush_lsn()");
        awaitTrue(standby, "select pg_last_wal_replay_lsn() >= '" + lsn + "'");
    }

    static void awaitTrue(TestCluster cluster, String query) {
        Awaitility.await(query)
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .until(() -> cluster.sql(query).equals("t"));
    }

    /** Stops the primary, vacuums it, starts it again, and returns what the job logged. */
    static List<WalDump.Entry> vacuum(TestCluster primary, @Nullable String database, String... tables) {
        ControlFile before = WalDump.control(primary.stop());
        Engine.vacuum(primary, VacuumOptions.builder().freeze(true).build(), database, tables);
        List<WalDump.Entry> records = WalDump.between(primary, before, WalDump.control(primary));
        primary.start();
        return records;
    }
}
