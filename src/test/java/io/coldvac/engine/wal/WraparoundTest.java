package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The steps of docs/wraparound.md. */
class WraparoundTest {
    private static final String VERSIONS = "io.coldvac.testing.Postgres#tested";
    /** The server stops three million ids before the wrap. */
    private static final long PAST_THE_STOP = (1L << 31) - 2_000_000;

    private static final String TABLE = """
            create table t (id int primary key);
            insert into t select generate_series(1, 1000);
            delete from t where id > 900;
            """;
    /** A stronger lock in a subtransaction needs a multixact. */
    private static final String LOCK_TWICE = """
            begin;
            select count(*) from (select from t for key share) locked;
            savepoint s;
            select count(*) from (select from t for update) locked;
            commit;
            """;

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aClusterPastTheXidStopLimitTakesWritesAtOnce(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres).start()) {
            cluster.sql(TABLE);
            cluster.stop().setNextXid(WalDump.control(cluster).limits().oldestXid() + PAST_THE_STOP);
            assertRefuses(cluster, "insert into t values (0)", "not accepting commands");

            rescue(cluster);

            assertThat(cluster.sql("""
                            insert into t values (0);
                            select count(*) from t;
                            select max(age(datfrozenxid)) < 10 from pg_database""")).isEqualTo("901\nt");
            start(cluster.crash()).sql("insert into t values (-1)");
            Path oldStatus = cluster.dataDirectory().resolve("pg_xact/0000");
            assertThat(oldStatus).exists();
            cluster.sql("vacuum pg_am");
            assertThat(oldStatus).doesNotExist();
        }
    }

    @ParameterizedTest
    @MethodSource(VERSIONS)
    void aClusterPastTheMultiXactStopLimitTakesLocksAtOnce(Postgres postgres) throws IOException {
        try (TestCluster cluster = TestCluster.create(postgres).start()) {
            cluster.sql(TABLE + LOCK_TWICE);
            cluster.stop().tool("pg_resetwal", "-m", PAST_THE_STOP + ",1", "-D", cluster.dataDirectory());
            Path offsets = cluster.dataDirectory().resolve("pg_multixact/offsets/%04X".formatted(PAST_THE_STOP >> 16));
            ServerAccount.give(Files.write(offsets, new byte[32 * 8192]));
            assertRefuses(cluster, LOCK_TWICE, "MultiXactIds");

            rescue(cluster);

            assertThat(cluster.sql(LOCK_TWICE + "select max(mxid_age(datminmxid)) < 10 from pg_database"))
                    .isEqualTo("900\n900\nt");
            assertThat(start(cluster.crash()).sql("vacuum pg_am;" + LOCK_TWICE)).isEqualTo("900\n900");
        }
    }

    private static void assertRefuses(TestCluster cluster, String statements, String words) {
        start(cluster);
        assertThatThrownBy(() -> cluster.sql(statements)).hasMessageContaining(words);
        cluster.stop();
    }

    private static void rescue(TestCluster cluster) {
        ControlFile before = WalDump.control(cluster);
        Engine.vacuum(cluster, VacuumOptions.builder().freeze(true).build(), null);
        WalDump.between(cluster, before, WalDump.control(cluster));
        start(cluster);
    }

    /** In pg_upgrade's mode, the only one without the emergency autovacuum, which might lift the stop for us. */
    private static TestCluster start(TestCluster cluster) {
        Path log = cluster.directory().resolve("server.log");
        cluster.tool("pg_ctl", "start", "-w", "-l", log, "-o", "-b -k " + cluster.directory());
        return cluster;
    }
}
