package io.coldvac.engine.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.SqlSession;
import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the bloat report against what PostgreSQL's VACUUM FULL makes of the same tables. */
class BloatTest {
    private static final String TABLES = """
            create extension bloom;
            create table narrow as select from generate_series(1, 20000);
            create table keys with (fillfactor = 70) as
                select g id, g % 7 few, g / 3 many, nullif(g % 2, 0) * g half, 0 hot from generate_series(1, 30000) g;
            create unique index on keys (half);
            create index on keys (few);
            create index on keys (many) with (fillfactor = 50);
            create index on keys (few) with (deduplicate_items = off);
            create index on keys (few) include (id);
            create index on keys (id) where id < 15000;
            create index on keys using hash (id);
            create index on keys using hash (few);
            create index on keys using brin (id) with (pages_per_range = 1);
            create index on keys using bloom (id, few);
            create index on keys using gin ((array[few, 10 + id % 500, 1000 + many]));
            create index on keys using gist (int4range(id, id + 5));
            create index on keys using spgist (md5(id::text));
            update keys set hot = 1 where id % 5 = 0;
            delete from keys where id % 3 = 0 or id < 6000;
            select count(*) from keys;
            create function noise(seed int, parts int) returns text immutable language sql
                as $$ select string_agg(md5(seed || '.' || p), '') from generate_series(1, parts) p $$;
            create table wide as select g id, noise(g, 10 + g % 45) body from generate_series(1, 1500) g;
            create index on wide (body);
            delete from wide where id % 4 = 0;
            create table toasted as select g id, noise(g, 80 + g % 90) a, noise(-g, 100) b from generate_series(1, 500) g;
            delete from toasted where id % 3 = 0;
            alter table toasted drop column b;
            create table inlined as select g id, noise(g, 40) a, noise(-g, 35) b from generate_series(1, 300) g;
            alter table inlined drop column b;
            create table squeezed (body text);
            alter table squeezed alter body set storage plain;
            insert into squeezed select repeat('a', 5000) from generate_series(1, 300);
            alter table squeezed alter body set storage main;
            create table outgrown as select noise(g, 60) body from generate_series(1, 300) g;
            alter table outgrown add n text default noise(0, 5), add long text default repeat('ab', 2000);
            create table retargeted as select noise(g, 70) a, noise(g, 20) b from generate_series(1, 300) g;
            alter table retargeted set (toast_tuple_target = 128);
            create table altered as select g id, repeat('x', 60) gone, g::int8 big from generate_series(1, 10000) g;
            alter table altered drop column gone, add column n int8 default 7, add column s text default 'a default',
                add column l text default repeat('long', 50);
            alter table altered alter column l set (n_distinct = 1);
            grant select (l) on altered to public;
            create table queue as select g id, repeat('q', 200) body from generate_series(1, 20000) g;
            alter table queue add primary key (id);
            delete from queue where id % 40 <> 0;
            vacuum queue;
            create table pending (tags int[]);
            create index on pending using gin (tags);
            insert into pending select array[g % 3, 10 + g] from generate_series(1, 10000) g;
            create table loose as select generate_series(1, 20000) id;
            create index on loose (id) with (fillfactor = 10);
            alter index loose_id_idx reset (fillfactor);
            create table parent (id int primary key) partition by range (id);
            create table part partition of parent default;
            insert into parent select generate_series(1, 10000);
            create materialized view "=view" as select * from part;
            delete from part where id % 5 = 0;
            begin; select from part where id = 1 for share; savepoint s; update part set id = 0 where id = 1; commit;
            create database "=1+1";
            """;

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#formats")
    void foretellsVacuumFull(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres, true).start()) {
            cluster.sql(TABLES);
            ClusterLocation location = ClusterLocation.of(cluster.stop().dataDirectory());
            InspectResult result = inspect(cluster);
            List<Bloat> own = result.bloat().stream()
                    .filter(row -> row.name().startsWith("public."))
                    .toList();

            SoftAssertions softly = new SoftAssertions();
            try (SqlSession session = cluster.start().session()) {
                own.forEach(row -> compare(row, session, softly));
            }
            softly.assertAll();
            assertThat(result.warnings()).isEmpty();
            assertThat(result.bloat()).noneMatch(row -> row.name().startsWith("pg_toast."));
            assertThat(own.stream().collect(Collectors.toMap(Bloat::name, Bloat::advice)))
                    .containsAllEntriesOf(Map.of(
                            "public.queue", "full",
                            "public.toasted", "full",
                            "public.part", "vacuum",
                            "public.loose", "reindex",
                            "public.\"=view\"", "nothing"));
            assertThat(result.multiXactMembers())
                    .extracting(InspectResult.MemberSpace::used)
                    .isEqualTo(2L);
            assertThat(InspectReport.render(result, 20, false, location))
                    .contains(
                            " --dbname=postgres --table=public.part\n",
                            "psql -c 'REINDEX INDEX public.loose_id_idx'",
                            "psql -c 'VACUUM FULL public.squeezed'",
                            " --table=public.queue\n");
            assertThat(BloatCsv.render(result.bloat(), "\n"))
                    .contains("\n\"'=1+1\",\"pg_catalog.pg_class\",")
                    .doesNotContain("\n\"=");
        }
    }

    static InspectResult inspect(TestCluster stopped) {
        return new Inspector(new FileStorage())
                .run(
                        new CheckRequest(
                                ClusterLocation.of(stopped.dataDirectory()), null, List.of(), ScanOptions.DEFAULT),
                        new WorkControl(),
                        new CheckProgress());
    }

    private static void compare(Bloat row, SqlSession session, SoftAssertions softly) {
        softly.assertThat(row.bytes()).as(row.name()).isEqualTo(size(session, "pg_total_relation_size", row.name()));
        session.sql("vacuum full " + row.name());
        long table = size(session, "pg_table_size", row.name());
        softly.assertThat(row.tablePackedBytes() + row.toastPackedBytes())
                .as(row.name())
                .isCloseTo(table, within(table / 50));
        for (Bloat.IndexBloat index : row.indexes()) {
            long built = size(session, "pg_table_size", index.name());
            softly.assertThat(index.packedBytes())
                    .as(index.name())
                    .isCloseTo(built, within(Math.max(Page.BYTES, built / (index.rough() ? 3 : 20))));
        }
    }

    private static long size(SqlSession session, String function, String relation) {
        return Long.parseLong(session.sql("select %s('%s')".formatted(function, relation)));
    }
}
