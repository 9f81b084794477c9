package io.coldvac.engine.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.coldvac.engine.format.Page;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.SqlSession;
import io.coldvac.testing.TestCluster;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the models of GiST, SP-GiST and pgvector builds against PostgreSQL's, on keys that come in and out of order. */
class PackedTreesTest {
    private static final int ROWS = Integer.getInteger("coldvac.packed.rows", 15_000);

    private static final String TABLE = """
            create table %1$s as select g id, point(x, y) p, box(point(x, y), point(x + 3, y + 3)) b,
                int4range((x * 1000)::int, (x * 1000 + y)::int + 1) r, md5(g::text) m,
                '10.0.0.0'::inet + (x * 8 + 2400)::int * 3 a,
                case when g %% 50 > 0 then 'https://example.org/' || (x * 1000)::int end u
            from (select g, %2$s x, %3$s y from generate_series(1, %4$d) g) s;
            create index %1$s_point on %1$s using gist (p);
            create index %1$s_box on %1$s using gist (b) with (fillfactor = 70);
            create index %1$s_range on %1$s using gist (r);
            create index %1$s_quad on %1$s using spgist (p);
            create index %1$s_kd on %1$s using spgist (p kd_point_ops);
            create index %1$s_quad_range on %1$s using spgist (r);
            create index %1$s_hash on %1$s using spgist (m);
            create index %1$s_url on %1$s using spgist (u);
            create index %1$s_inet on %1$s using gist (a inet_ops);
            create index %1$s_trie on %1$s using spgist (a);
            delete from %1$s where id %% 4 = 0;
            vacuum %1$s;
            delete from %1$s where id < %4$d / 5;
            """;

    @Test
    void foretellsPgvectorsBuilds() {
        try (TestCluster cluster = TestCluster.create(Postgres.withPgvector()).start()) {
            cluster.sql("""
                    create extension vector;
                    select setseed(0.5);
                    create table items as
                        select g id, (select array_agg(random()) from generate_series(g, g + 95))::vector(96) v
                        from generate_series(1, 3000) g;
                    create index on items using hnsw (v vector_l2_ops) with (m = 4, ef_construction = 8);
                    create index on items using ivfflat (v vector_l2_ops) with (lists = 10);
                    delete from items where id % 4 = 0;
                    vacuum items;
                    delete from items where id < 600;
                    """);

            compareWithBuilds(cluster, 2);
        }
    }

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void foretellsABuild(Postgres postgres) {
        try (TestCluster cluster = TestCluster.create(postgres).start()) {
            cluster.sql("select setseed(0.5);"
                    + TABLE.formatted("scattered", "random() * 1000 - 300", "random() * 1000", ROWS)
                    + TABLE.formatted("rising", "g / 8.0", "g / 64.0", ROWS));

            compareWithBuilds(cluster, 20);
        }
    }

    private static void compareWithBuilds(TestCluster cluster, int count) {
        List<Bloat> tables = BloatTest.inspect(cluster.stop()).bloat().stream()
                .filter(table -> table.name().startsWith("public."))
                .toList();
        List<Bloat.IndexBloat> indexes =
                tables.stream().flatMap(table -> table.indexes().stream()).toList();

        assertThat(indexes).hasSize(count);
        SoftAssertions softly = new SoftAssertions();
        try (SqlSession session = cluster.start().session()) {
            tables.forEach(table -> session.sql("vacuum full " + table.name()));
            for (Bloat.IndexBloat index : indexes) {
                long built = Long.parseLong(session.sql("select pg_table_size('" + index.name() + "')"));
                softly.assertThat(index.rough()).as(index.name()).isFalse();
                softly.assertThat(index.packedBytes())
                        .as(index.name())
                        .isCloseTo(built, within(Math.max(3L * Page.BYTES, built / 20)));
            }
        }
        softly.assertAll();
    }
}
