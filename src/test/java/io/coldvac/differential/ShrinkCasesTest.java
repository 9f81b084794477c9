package io.coldvac.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Odd layouts, all shrunk by one job and held against VACUUM FULL. */
class ShrinkCasesTest {
    private static final String SCRIPT = """
            create table no_columns ();
            insert into no_columns select from generate_series(1, 4000);
            delete from no_columns where (ctid::text::point)[1]::int % 3 = 0;

            create table narrow (id int);
            insert into narrow select generate_series(1, 20000);
            create index on narrow (id);
            create index narrow_brin on narrow using brin (id) with (pages_per_range = 1);
            delete from narrow where id % 50 = 0 or id between 9000 and 9600;
            vacuum (index_cleanup off) narrow;

            create table wide (id int primary key, body text);
            alter table wide alter body set storage plain;
            insert into wide select g, repeat('w', 1 + g * 397 % 8100) from generate_series(1, 200) g;
            delete from wide where id % 3 = 0;

            -- Chains of several versions, redirects to them, aborted ends, and multixacts.
            create table chains (id int primary key, n int) with (fillfactor = 30);
            insert into chains select g, 0 from generate_series(1, 3000) g;
            update chains set n = 1 where id % 2 = 0;
            vacuum chains;
            alter table chains set (fillfactor = 90);
            begin;
            select count(*) from (select from chains where id % 5 = 0 for key share) locked;
            savepoint s;
            update chains set n = n + 1 where id % 3 = 0;
            update chains set n = n + 1 where id % 6 = 0;
            delete from chains where id % 7 = 0;
            savepoint undone;
            update chains set n = -1 where id % 4 = 0;
            rollback to undone;
            commit;

            -- At this fillfactor the first rows would overtake their sources.
            create table overtaking (id int primary key, pad text);
            insert into overtaking select g, repeat('p', g % 90) from generate_series(1, 6000) g;
            alter table overtaking set (fillfactor = 40);
            delete from overtaking where id > 1500 and id % 10 > 0;

            create table dropped (id int primary key, a bool, gone text, b int8, lost text, c text, d int2, e name, small bool, kept text);
            alter table dropped alter lost set storage external, alter kept set storage external;
            insert into dropped select g, g % 2 = 0, case when g % 9 > 0 then repeat('g', g % 300) end, g,
                case when g % 9 = 1 then repeat(md5(g::text), 100) end, nullif(repeat('c', g % 200), 'cc'), 7, 'e', true,
                case when g % 50 = 1 then repeat(md5(g::text), 100) end from generate_series(1, 900) g;
            alter table dropped drop gone, drop lost, drop small, add later int default 5;
            update dropped set d = 8 where id % 40 = 2;

            -- A null bitmap would take more than the dropped column gives.
            create table growing as select g as id, true a, true b, true c, true d, true e, true f, true h, true i from generate_series(1, 3000) g;
            alter table growing drop e;
            delete from growing where id % 2 = 0;

            create table never_used (id int primary key, body text);
            create table emptied as select g as id from generate_series(1, 3000) g;
            create index on emptied (id);
            delete from emptied;

            create unlogged table unlogged_rows (id int primary key using index tablespace other, k int);
            insert into unlogged_rows select g, g % 10 from generate_series(1, 5000) g;
            delete from unlogged_rows where id % 2 = 0;

            create table parts (id int primary key, k int) partition by hash (id);
            create table part_0 partition of parts for values with (modulus 2, remainder 0) tablespace other;
            create table part_1 partition of parts for values with (modulus 2, remainder 1);
            insert into parts select g, g % 10 from generate_series(1, 6000) g;
            create materialized view seen as select * from parts;
            create unique index on seen (id);
            delete from parts where id % 3 > 0;
            refresh materialized view concurrently seen;

            -- Only the index is bloated.
            create table loose_index as select g as id from generate_series(1, 9000) g;
            create index on loose_index (id) with (fillfactor = 20);
            alter index loose_index_id_idx reset (fillfactor);

            create table failed_builds as select g as id, g % 100 as k from generate_series(1, 3000) g;
            create index not_valid on failed_builds (id);
            update pg_index set indisvalid = false where indexrelid = 'not_valid'::regclass;
            \\set ON_ERROR_STOP off
            create unique index concurrently not_ready on failed_builds (k);
            \\set ON_ERROR_STOP on
            delete from failed_builds where id % 2 = 0;

            -- Scans have marked index entries as dead. Zero and minus zero are equal keys with other bytes.
            create table hinted (id int, f float8, p point);
            insert into hinted select g, (g % 2 * 2 - 1) * 0::float8, point(g, g) from generate_series(1, 4000) g;
            create index on hinted (id);
            create index on hinted (f, id);
            create index on hinted using hash ((id / 100));
            create index on hinted using gist (p);
            delete from hinted where id % 3 = 0;
            set enable_seqscan = off;
            set enable_bitmapscan = off;
            select count(p) from hinted where id > 0;
            select count(p) from hinted where id / 100 = 7;
            select count(id) from hinted where p <@ box '(0,0),(4000,4000)';
            reset enable_seqscan;
            reset enable_bitmapscan;

            -- The heap has one page before and after, and its rows change places.
            create table one_page as select g as id, repeat('o', 30) as word from generate_series(1, 100) g;
            create index on one_page (word, id) with (fillfactor = 10);
            alter index one_page_word_id_idx reset (fillfactor);
            delete from one_page where id % 2 = 1;

            -- Pivots are short only if the first column is seen to differ. Equal values come in several spellings.
            create function noise(int, int) returns text immutable language sql
                as $$ select string_agg(md5($1 || '.' || i), '') from generate_series(1, $2) i $$;
            create table long_tails as select g as id, round(g / 3 - 100, g % 3) n, (g / 3 - 100) * 0.5::float8 f,
                make_interval(days => g / 3 * (g % 2), hours => 24 * (g / 3) * (1 - g % 2)) span,
                repeat('c', 700) || g / 3 packed, noise(g, 30) tail from generate_series(1, 900) g;
            create index on long_tails (n, tail);
            create index on long_tails (f, tail);
            create index on long_tails (span, tail);
            create index on long_tails (packed, tail) include (id);
            delete from long_tails where id % 5 = 0;

            -- Only the old high keys tell that these first columns differ.
            create table opaque_heads (id int, j jsonb, a numeric[], tail text);
            create index on opaque_heads (j, tail);
            create index on opaque_heads (a desc, j, left(tail, 1200));
            insert into opaque_heads select g, to_jsonb(round(g * 7 % 601, g % 3)), array[round(g / 2, g % 3)], noise(g, 70)
                from generate_series(1, 600) g;
            delete from opaque_heads where id % 5 = 0 or id between 200 and 230;
            create table out_of_step as select g as id, to_jsonb(g) j, noise(g, 44) tail from generate_series(1, 600) g;
            create index on out_of_step (j, tail);
            delete from out_of_step where id <= 42;

            -- The heap compresses the key, and inserts into the indexes do not.
            create table squeezed (id int, k text, a text, b text);
            create index on squeezed (k);
            create index on squeezed (id) include (k);
            insert into squeezed select g, nullif(g / 2, 7) || repeat('k', 480), noise(g, 28), noise(-g, 28) from generate_series(1, 600) g;
            delete from squeezed where id % 3 = 0;

            create table tight (id int);
            insert into tight select generate_series(1, 3000);
            create index on tight (id);
            create table decoded (id int) with (user_catalog_table);
            """;

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void oddLayouts(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres, !postgres.equals(Postgres.oldest()))) {
            cluster.start()
                    .sql("create tablespace other location '%s';\n".formatted(cluster.newDirectory("other")) + SCRIPT);

            VacuumResult result = Comparison.of(cluster)
                    .options(VacuumOptions.builder().full(true).wal(WalMode.NONE))
                    .probes(
                            "select id from narrow where id > 100",
                            "select id, md5(body) from wide where id > 0",
                            "select * from chains where id > 0",
                            "select * from overtaking where id > 0",
                            "select * from dropped where id > 0",
                            "select * from parts where id > 0",
                            "select * from seen where id > 0",
                            "select id from hinted where f = 0 and id > 100",
                            "select id from hinted where id / 100 = 7",
                            "select id from hinted where p <@ box '(0,0),(900,900)'",
                            "select * from one_page where word > 'a'",
                            "select id, k from squeezed where k > '2'",
                            "select id, k from squeezed where id > 0",
                            "select id from long_tails where n > -50",
                            "select id from opaque_heads where j > '50'",
                            "select id from opaque_heads where a < '{200}'",
                            "select id from loose_index where id > 0")
                    .refill("""
                            insert into narrow select -g from generate_series(1, 3000) g;
                            insert into squeezed select -id, k from squeezed;
                            insert into opaque_heads select -id, j, a, reverse(tail) from opaque_heads where id % 3 = 0;
                            insert into emptied select generate_series(1, 500);
                            update chains set n = n + 1 where id % 2 = 1;
                            update dropped set kept = reverse(kept) where id % 100 = 1;
                            delete from dropped where id % 9 = 1;
                            """)
                    .againstVacuumFull(true);

            Map<String, String> reasons = result.relations().stream()
                    .filter(table -> table.name().startsWith("public.") && table.shrinkSkipReason() != null)
                    .collect(Collectors.toMap(RelationResult::name, table -> String.valueOf(table.shrinkSkipReason())));
            assertThat(reasons).containsOnlyKeys("public.never_used", "public.tight", "public.decoded");
            assertThat(reasons.get("public.decoded")).contains("user_catalog_table");
            assertThat(result.relations())
                    .filteredOn(table -> table.name().equals("pg_catalog.pg_class"))
                    .extracting(RelationResult::shrinkSkipReason)
                    .containsExactly("it is a system catalog");
            assertThat(result.todo())
                    .filteredOn(todo -> todo.relation().equals("public.narrow_brin"))
                    .singleElement()
                    .satisfies(todo -> assertThat(Integer.parseInt(cluster.sql(todo.sql())))
                            .isGreaterThan(50));
        }
    }
}
