package io.coldvac.testing;

import java.nio.file.Path;

/** A stopped cluster whose table {@code t} has dead rows throughout, an empty tail and three kinds of index. Its dead items do not fit in 64 kB. */
public final class BloatedCluster {
    public static final long DEAD_ROWS = 40_000;

    private BloatedCluster() {}

    public static TestCluster create(String... settings) {
        TestCluster cluster =
                TestCluster.create(Postgres.newest(), true, settings).start();
        cluster.sql("""
                create extension pg_visibility;
                create extension pg_freespacemap;
                create table t (id int primary key, a int, tags int[], pad char(150) default '') with (fillfactor = 25);
                insert into t select g, g % 1000, array[g % 7, g % 501] from generate_series(1, 100000) g;
                create index on t using hash (a);
                create index on t using gin (tags);
                delete from t where id % 4 = 0 or id > 80000""");
        return cluster.stop();
    }

    /** The table's main fork. The server is started to ask. */
    public static Path heapFile(TestCluster cluster) {
        Path file = cluster.dataDirectory()
                .resolve(cluster.start().sql("select pg_relation_filepath('t')").strip());
        cluster.stop();
        return file;
    }
}
