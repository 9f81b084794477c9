package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A young page is frozen if it is logged anyway and would then be all-frozen. */
class EarlyFreezeTest {
    private static final String[] TABLES = {"hinted", "kept_items", "locked", "pruned", "too_new"};

    @ParameterizedTest
    @CsvSource({"false, off, locked pruned", "false, on, hinted locked pruned", "true, off, hinted locked pruned"})
    void onlyWhereItIsFreeAndFinal(boolean checksums, String logHints, String frozen) {
        try (TestCluster cluster = TestCluster.create(
                Postgres.oldest(), checksums, "wal_log_hints = " + logHints, "vacuum_defer_cleanup_age = 3")) {
            StringBuilder script = new StringBuilder("create extension pg_visibility;");
            for (String table : TABLES) {
                script.append("create table %s as select generate_series(1, 100) id;".formatted(table));
            }
            cluster.start().sql(script + """
                    create index on pruned (id);
                    create index on kept_items (id);
                    alter table kept_items set (vacuum_index_cleanup = off);
                    delete from pruned where id > 50;
                    delete from kept_items where id > 50;
                    delete from too_new where id > 50;
                    select from locked where id = 1 for update;
                    select txid_current(); select txid_current(); select txid_current();
                    insert into too_new values (0);
                    """);

            VacuumResult result =
                    Engine.vacuum(cluster.stop(), VacuumOptions.builder().build(), "postgres", TABLES);

            assertThat(result.relations()).hasSize(TABLES.length).allSatisfy(table -> {
                boolean expected = frozen.contains(table.name().substring("public.".length()));
                assertThat(table.tuplesFrozen()).as(table.name()).isEqualTo(expected ? table.tuplesRemaining() : 0);
                assertThat(table.frozenXidAfter() == table.removableCutoff())
                        .as(table.name())
                        .isEqualTo(expected);
            });
            assertThat(cluster.start().sql("""
                    select string_agg(relname, ' ' order by relname) from pg_class, pg_visibility_map(oid, 0)
                    where relkind = 'r' and relnamespace = 'public'::regnamespace and all_frozen
                        and not exists (select from pg_check_frozen(oid))""")).isEqualTo(frozen);
        }
    }
}
