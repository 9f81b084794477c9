package io.coldvac.engine.vacuum;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import org.junit.jupiter.api.Test;

/** The indexes' rows of pg_class are left as the server's VACUUM leaves them, with dead rows and without. */
class IndexCountsTest {
    private static final String TABLES = """
            create extension bloom;
            create table grown (id int primary key, tags int[], place point);
            create index on grown using hash (id);
            create index on grown using bloom (id);
            create index on grown using brin (id) with (pages_per_range = 4);
            create index on grown using gin (tags) with (fastupdate = off);
            create index on grown using gist (place);
            create index on grown using spgist (place);
            create index on grown (id) where id % 3 = 0;
            create table thinned (like grown including all);
            insert into grown select g, array[g % 10], point(g, g) from generate_series(1, 3000) g;
            insert into thinned table grown;
            delete from thinned where id % 2 = 1;
            select brin_summarize_new_values(oid) from pg_class where relam = (select oid from pg_am where amname = 'brin');
            """;

    private static final String COUNTS =
            "select relname, relpages, reltuples from pg_class where relnamespace = 'public'::regnamespace order by 1";

    @Test
    void ofEveryType() {
        try (TestCluster ours = TestCluster.create(Postgres.newest(), true, "autovacuum = off")) {
            ours.start().sql(TABLES);
            try (TestCluster theirs = ours.stop().copy()) {
                Engine.vacuum(ours, VacuumOptions.builder().build(), "postgres", "grown", "thinned");

                assertThat(ours.start().sql(COUNTS)).isEqualTo(theirs.start().sql("vacuum grown, thinned;" + COUNTS));
            }
        }
    }
}
