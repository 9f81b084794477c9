package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogicalDecodingTest {
    private static final String SLOT = "select pg_create_logical_replication_slot('changes', 'test_decoding')";
    private static final String CHANGES =
            "select data from pg_logical_slot_get_changes('changes', null, null) where data like 'table%'";

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void aSlotDecodesAcrossAJobWithTheCatalogsOfItsTime(Postgres postgres) {
        try (TestCluster primary =
                Replicas.primary(postgres, "wal_level = logical").start()) {
            primary.sql("create table t (id int, old text);" + SLOT + """
                    ;
                    insert into t values (1, 'a');
                    alter table t drop column old;
                    delete from t;
                    """);
            Replicas.vacuum(primary, null);
            primary.sql("insert into t values (2)");

            assertThat(primary.sql(CHANGES).lines())
                    .containsExactly(
                            "table public.t: INSERT: id[integer]:1 old[text]:'a'",
                            "table public.t: DELETE: (no-tuple-data)",
                            "table public.t: INSERT: id[integer]:2");
        }
    }

    /** Without feedback the primary does not know of the slot, so the standby must be told what it has lost. */
    @ParameterizedTest
    @ValueSource(strings = {"pg_catalog.pg_largeobject", "lookup"})
    void aStandbysSlotIsInvalidatedOnlyWhenRowsThatDecodingReadsMayBeGone(String table) {
        String conflicting = "select conflicting from pg_replication_slots";
        try (TestCluster primary =
                Replicas.primary(Postgres.newest(), "wal_level = logical").start()) {
            primary.sql("""
                    create table t as select generate_series(1, 100) id;
                    select lo_from_bytea(1, 'x');
                    create table lookup with (user_catalog_table) as select generate_series(1, 100) id;
                    -- Else the server's own pruning of a catalog page could invalidate the slot.
                    vacuum""");
            try (TestCluster standby = Replicas.standby(primary)) {
                // A standby can create the slot only once it has seen which transactions are running.
                CompletableFuture<String> creation = CompletableFuture.supplyAsync(() -> standby.sql(SLOT));
                Awaitility.await().atMost(Replicas.PATIENCE).until(() -> {
                    primary.sql("select pg_log_standby_snapshot(); select pg_switch_wal()");
                    return creation.isDone();
                });
                assertThat(creation.join()).contains("changes");
                primary.sql("select lo_unlink(1); delete from t where id > 5; delete from lookup where id > 5");

                Replicas.vacuum(primary, "postgres", "t");
                Replicas.catchUp(standby, primary);
                assertThat(standby.sql(conflicting)).as(standby::log).isEqualTo("f");

                Replicas.vacuum(primary, "postgres", table);
                Replicas.catchUp(standby, primary);
                assertThat(standby.sql(conflicting)).isEqualTo("t");
            }
        }
    }
}
