package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import org.junit.jupiter.api.Test;

class PgvectorStandbyTest {
    private static final String NEAREST = """
            set enable_seqscan = off; set hnsw.ef_search = 200; set ivfflat.probes = 3;
            select array(select id from t order by near <-> '[0.2,0.1,0.4]' limit 25);
            select array(select id from t order by flat <-> '[0.2,0.1,0.4]' limit 25);""";

    @Test
    void aStandbyFollowsAndReusesTheSpaceOnceItIsPromoted() {
        String insert =
                "insert into t select g, v, v from generate_series(%d, %d) g, cast(array[%d + sin(g), cos(g * 1.7), sin(g * 0.31)] as vector) v;";
        try (TestCluster primary = Replicas.primary(Postgres.withPgvector()).start()) {
            primary.sql("create extension vector; create table t (id int, near vector(3), flat vector(3));"
                    + insert.formatted(1, 900, 0)
                    + "create index graph on t using hnsw (near vector_l2_ops);"
                    + "create index on t using ivfflat (flat) with (lists = 3);");
            try (TestCluster standby = Replicas.standby(primary)) {
                String probes = NEAREST + "select pg_relation_size('graph')";
                String expected = primary.sql("delete from t where id % 3 = 0;" + probes);

                Replicas.vacuum(primary, "postgres", "t");
                Replicas.catchUp(standby, primary);

                assertThat(standby.sql(probes)).isEqualTo(expected);
                standby.sql("select pg_promote()");
                assertThat(standby.sql(insert.formatted(1001, 1200, 50) + probes))
                        .isEqualTo(expected);
            }
        }
    }
}
