package io.coldvac.engine.index;

import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A table {@code (id, v)} with one index, shaped to reach one part of an access method. The index is named after the
 * table, with {@code _i}. Some rows come after the index is built, so that it has split pages or a pending list.
 */
enum Specimen {
    BTREE_PLAIN("int", "g", 30_000, "btree (v)", "v > 0"),
    BTREE_POSTING("int", "g % 7 + g / 3000 * 10", 30_000, "btree (v)", "v between 3 and 85"),
    /** Lists of two and three, so that many shrink to a plain tuple. */
    BTREE_PAIRS("int", "g * 2 / 5", 12_000, "btree (v desc)", "v > 0"),
    /** Five keys to a page, and so five levels. */
    BTREE_TALL("text", "noise(40) || lpad(g::text, 6, '0')", 1_200, "btree (v) include (id)", "v > ''"),
    GIN_TREES(
            "int[]",
            "array[0, 1 + g % 2, 10 + g % 300, 1000 + g / 4]",
            60_000,
            "gin (v) with (fastupdate = off)",
            "v && array[0, 2, 17, 1100, 9000]"),
    /** Every 97th row has so many keys that it spans pages of the pending list. */
    GIN_PENDING(
            "int[]",
            "array(select generate_series(g % 50, g % 50 + case when g % 97 = 0 then 900 else 2 end))",
            6_000,
            "gin (v) with (gin_pending_list_limit = 65536)",
            "v && array[3, 40, 700]"),
    HASH_LONG_CHAINS("int", "g % 5", 20_000, "hash (v)", "v in (0, 1, 2, 3, 4)"),
    /** Past 512 buckets the table grows in phases, which changes where overflow pages lie. */
    HASH_MANY_BUCKETS(
            "int",
            "case when g % 2 = 0 then g else g % 30 end",
            30_000,
            "hash (v) with (fillfactor = 10)",
            "v in (1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 2000, 2002, 29000)"),
    GIST("point", "point(g / 100, g % 100)", 20_000, "gist (v)", "v <@ box '(0,0),(190,90)'"),
    SPGIST_TEXT(
            "text", "case when g % 11 > 0 then (g / 50)::text || md5(g::text) end", 15_000, "spgist (v)", "v > '1'"),
    SPGIST_POINTS("point", "point(g / 100, g % 100)", 15_000, "spgist (v) include (id)", "v <@ box '(0,0),(140,90)'"),
    SPGIST_ROOT_ONLY("int4range", "int4range(g, g + 2)", 100, "spgist (v)", "v && int4range(0, 90)"),
    BLOOM("int", "g % 20", 15_000, "bloom (v)", "v = 7"),
    /** Tuples of 10 bytes, which are not aligned. */
    BLOOM_SHORT("int", "g % 20", 15_000, "bloom (v) with (length = 32)", "v = 7");

    static final String SETUP = """
            create extension amcheck;
            create extension bloom;
            create extension pgstattuple;
            create function noise(int) returns text language sql immutable
                as 'select string_agg(md5(i::text), '''') from generate_series(1, $1) i';
            """;

    private final String type;
    private final String value;
    private final int rows;
    private final String definition;
    private final String condition;

    Specimen(String type, String value, int rows, String definition, String condition) {
        this.type = type;
        this.value = value;
        this.rows = rows;
        this.definition = definition;
        this.condition = condition;
    }

    /** A running cluster with every specimen. */
    static TestCluster clusterOfAll(Postgres postgres) {
        TestCluster cluster = TestCluster.create(postgres).start();
        cluster.sql(SETUP + forAll(Specimen::create));
        return cluster;
    }

    static String forAll(Function<Specimen, String> sql) {
        return Arrays.stream(values()).map(sql).collect(Collectors.joining("\n"));
    }

    String table() {
        return name().toLowerCase(Locale.ROOT);
    }

    String index() {
        return table() + "_i";
    }

    String method() {
        return definition.substring(0, definition.indexOf(' '));
    }

    int rows() {
        return rows;
    }

    String create() {
        return "create table " + table() + " (id int, v " + type + ");" + insert(1, rows * 2 / 3) + "create index "
                + index() + " on " + table() + " using " + definition + ";" + insert(rows * 2 / 3 + 1, rows);
    }

    String insert(int first, int last) {
        return "insert into %s select g, %s from generate_series(%d, %d) g;".formatted(table(), value, first, last);
    }

    /** Every third row, and three stretches: one at the start, a long one, and one among the rows added last. */
    String deleteSome() {
        return "delete from %s where id %% 3 = 0 or id * 20 / %d in (0, 4, 5, 6, 7, 8, 9, 10, 11, 16, 17);"
                .formatted(table(), rows);
    }

    /** A query that the index can answer. */
    String probe() {
        return "select id from " + table() + " where " + condition;
    }
}
