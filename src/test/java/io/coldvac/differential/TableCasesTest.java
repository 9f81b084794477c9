package io.coldvac.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Counters;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The kinds of row and page that a table can hold. */
@ParameterizedClass
@MethodSource("io.coldvac.testing.Postgres#tested")
class TableCasesTest {
    private static final String TABLE = """
            create table t (id int primary key, k int, n int, body text) with (fillfactor = 60);
            alter table t alter body set storage external;
            create index on t (k);
            insert into t select g, g % 20, 0, case when g % 100 = 0 then repeat(md5(g::text), 200) end
            from generate_series(1, 6000) g;
            """;

    /** Chains of HOT updates that are live, aborted at their end, wholly dead, or broken by a change of key. */
    private static final String CHAINS = """
            begin; update t set n = n + 1 where id % 5 = 0; update t set n = n + 1 where id % 10 = 0; commit;
            begin; update t set n = -1 where id % 15 = 0; update t set n = -2 where id % 30 = 0; rollback;
            begin; update t set k = k + 1 where id % 35 = 0; update t set body = reverse(body) where id % 300 = 0; commit;
            delete from t where id % 25 = 0 and id % 200 <> 0 or id between 2000 and 3500;
            """;

    /** Multixacts that only lock, and ones whose updater committed or aborted. */
    private static final String LOCKS = """
            select format('begin; select from t where id %% 60 = %s for key share; savepoint s; %s; %s', g,
                case g % 3 when 0 then 'select from t where id % 60 = ' || g || ' for update'
                           when 1 then 'update t set n = 7 where id % 60 = ' || g
                           else 'delete from t where id % 60 = ' || g end,
                case when g % 4 = 0 then 'rollback to s; commit' else 'commit' end)
            from generate_series(0, 49) g \\gexec
            """;

    private final Postgres postgres;

    TableCasesTest(Postgres postgres) {
        this.postgres = postgres;
    }

    private static Comparison compare(TestCluster cluster) {
        return Comparison.of(cluster)
                .tables("t")
                .probes("select id from t where id > 0", "select * from t where k in (1, 5, 10)")
                .refill("insert into t select min - g, g % 20, 0, case when g % 50 = 0 then repeat('x', 5000) end"
                        + " from generate_series(1, 4000) g, (select least(0, min(id)) as min from t) m");
    }

    private static VacuumOptions.Builder freeze() {
        return VacuumOptions.builder().freeze(true);
    }

    @Test
    void hotChainsToastAndCrashedTransactions() {
        try (TestCluster cluster = TestCluster.create(postgres).start()) {
            cluster.sql(TABLE + CHAINS);
            cluster.crashDuring("""
                    update t set n = 9 where id % 7 = 0; savepoint s; delete from t where id % 11 = 0;
                    insert into t select g, 1, 0, repeat('lost', 1000) from generate_series(7000, 7200) g""");

            VacuumResult result = compare(cluster).thenCrash().run();

            assertThat(result.relations()).hasSize(2).allMatch(table -> table.deadItemsRemoved() > 0);
        }
    }

    @Test
    void multiXactsAndXidsAcrossTheirWraparound() {
        try (TestCluster cluster = Counters.nearWraparound(postgres, 40).start()) {
            cluster.sql(TABLE + LOCKS + CHAINS);
            assertThat(cluster.sql("select txid_current() > 2 ^ 32")).isEqualTo("t");

            RelationResult table =
                    compare(cluster).options(freeze()).run().relations().getFirst();

            assertThat(table.frozenXidBefore()).isGreaterThan(1L << 31);
            assertThat(table.frozenXidAfter()).isLessThan(1000);
            assertThat(table.minMultiXactBefore()).isGreaterThan(1L << 31);
            assertThat(table.minMultiXactAfter()).isLessThan(1000);
        }
    }

    @Test
    void aSlotKeepsWhatItsStandbyMayStillRead() {
        try (TestCluster cluster = TestCluster.create(postgres, false).start()) {
            cluster.sql(TABLE + "delete from t where id % 13 = 0");
            Slots.holdHorizon(cluster, "standby");
            cluster.sql(LOCKS + CHAINS);

            RelationResult held =
                    compare(cluster).options(freeze()).run().relations().getFirst();
            cluster.sql("select pg_drop_replication_slot('standby')");
            RelationResult released =
                    compare(cluster).options(freeze()).run().relations().getFirst();

            assertThat(held.tuplesNotRemovable()).isGreaterThan(2000);
            assertThat(released.tuplesNotRemovable()).isZero();
        }
    }

    @Test
    void severalIndexRoundsAndTruncation() {
        try (TestCluster cluster = TestCluster.create(postgres).start()) {
            cluster.sql("""
                    create unlogged table t (id int primary key, k int, n int, body text) with (fillfactor = 10);
                    create index on t (k);
                    insert into t select g, g % 20, 0, repeat('x', 340) from generate_series(1, 18000) g;
                    delete from t where id % 2 = 0 or id > 16500""");

            RelationResult table = compare(cluster)
                    .options(VacuumOptions.builder()
                            .maintenanceWorkMemBytes(VacuumOptions.MIN_WORK_MEM_BYTES)
                            .parallel(3))
                    .run()
                    .relations()
                    .getFirst();

            assertThat(table.indexRounds()).isGreaterThan(1);
            assertThat(table.pagesAfter()).isLessThan(table.pagesBefore());
        }
    }
}
