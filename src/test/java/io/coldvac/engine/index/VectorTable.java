package io.coldvac.engine.index;

import io.coldvac.testing.TestCluster;

/**
 * A table of seeded vectors under one of pgvector's indexes.
 *
 * @param value the SQL that makes a value of the column's type from the {@code real[]} {@code a}
 * @param index what follows USING
 */
record VectorTable(String name, int rows, String type, String value, String index, String operator) {
    /** Points lie round 20 centres, and the id decides which. The spread is that of each coordinate. */
    static final String SETUP = """
            create extension vector;
            create function point(id int, dimensions int, spread float8) returns real[] language sql immutable as $$
                select array_agg(sin(id % 20 * 7.1 + d * (id % 20 + 1)) + spread * hashint8(id * 5000::int8 + d) / 2 ^ 31)
                from generate_series(1, dimensions) d $$;
            """;

    private static final int QUERIES = 100;

    static VectorTable hnsw(String name, int rows, String type, String distance, String operator) {
        String value = switch (type) {
            case "bit" -> "binary_quantize(point(id, 70, 2)::vector)";
            case "sparsevec" -> "array(select x * (abs(x) > 0.7)::int from unnest(point(id, 21, 2)) x)::vector";
            default -> "point(id, 21, 2)";
        };
        return new VectorTable(
                name,
                rows,
                type + (type.equals("bit") ? "(70)" : "(21)"),
                value,
                "hnsw (v %s_%s_ops) with (m = 8, ef_construction = 32)".formatted(type, distance),
                operator);
    }

    VectorTable named(String other) {
        return new VectorTable(other, rows, type, value, index, operator);
    }

    String indexName() {
        return name + "_index";
    }

    String create() {
        return "create table %s (id int, v %s);".formatted(name, type)
                + insert(1, rows)
                + "create table %s_queries as %s;".formatted(name, select(900_001, 900_000 + QUERIES))
                + "create index %s on %s using %s;".formatted(indexName(), name, index);
    }

    String insert(int first, int last) {
        return "insert into %s %s;".formatted(name, select(first, last));
    }

    private String select(int first, int last) {
        return "select id, (%s)::%s v from generate_series(%d, %d) id".formatted(value, type, first, last);
    }

    String delete(String condition) {
        return "delete from %s where %s;".formatted(name, condition);
    }

    /** The share of each query's ten nearest rows that the index finds. Rows at the same distance count alike. */
    double recall(TestCluster server) {
        return Double.parseDouble(server.sql("""
                set jit = off; set enable_seqscan = off; set ivfflat.probes = 100;
                select sum(cardinality(array(select from_index from unnest(found) from_index where from_index <= tenth)))
                       / (count(*) * (select least(10.0, count(*)) from %1$s))
                from (select array(select t.v %2$s q.v from %1$s t order by t.v %2$s q.v limit 10) found,
                             (select max(d) from (select (t.v %2$s q.v) + 0 d from %1$s t order by 1 limit 10) e) tenth
                      from %1$s_queries q offset 0) r""".formatted(name, operator)));
    }

    /** How many rows the widest search reaches. */
    int reached(TestCluster server) {
        return Integer.parseInt(server.sql("""
                set jit = off; set enable_seqscan = off; set hnsw.ef_search = 1000; set ivfflat.probes = 100;
                set hnsw.iterative_scan = relaxed_order;
                select count(*) from (select from %1$s order by v %2$s (select v from %1$s_queries limit 1) limit 100000) r""".formatted(name, operator)));
    }

    long indexBytes(TestCluster server) {
        return Long.parseLong(server.sql("select pg_relation_size('%s')".formatted(indexName())));
    }
}
