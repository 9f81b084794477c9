package io.coldvac.engine.wal;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.testing.Engine;
import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.stream.Collectors;

/** A database with work for every part of a vacuum, and the checks that a copy of it must pass afterwards. */
final class Shop {
    static final String CREATE = """
            create extension amcheck;
            create extension pg_visibility;
            create extension bloom;
            create table item (id int primary key, kind int, tags int[], span int4range, name text, note text);
            create index on item using hash (kind);
            create index on item using gin (tags);
            create index on item using gist (span);
            create index on item using spgist (name);
            create index on item using bloom (id);
            create function stock(first int, last int) returns void language sql as $$
                insert into item
                select g, g % 50, array[g % 7, g], int4range(g, g + 2), 'n' || g,
                    case when g % 500 = 0 then (select string_agg(md5((g * i)::text), '') from generate_series(1, 200) i) end
                from generate_series(first, last) g
            $$;
            select stock(1, 12000);
            create unlogged table draft as select generate_series(1, 1000) id;
            """;

    /** Thins the table, empties whole index pages and the heap's tail, and leaves the catalogs a dead tail too. */
    static final String CHURN = """
            delete from item where id % 3 = 0 or id between 3000 and 6000 or id > 10000;
            update item set note = 'changed' where id % 100 = 1;
            delete from draft where id > 10;
            begin;
            select format('create table gone%s (a int, b int, c int)', g) from generate_series(1, 60) g \\gexec
            rollback;
            """;

    static final String ROWS = "select count(*), md5(string_agg(item::text, '' order by id)) from item";

    private static final List<String> CONDITIONS = List.of(
            "id > 0", "kind = 3", "tags @> array[3]", "span && int4range(1, 99999)", "name >= 'n'", "id = 20011");

    private Shop() {}

    /**
     * Refills the freed space of a running primary first, since only that exposes an index entry which outlived its
     * row. Then it stops the server and lets coldvac verify the files.
     */
    static void assertSound(TestCluster cluster, String rows) {
        assertThat(cluster.sql(ROWS)).isEqualTo(rows);
        assertThat(cluster.sql("""
                        select count(*) from pg_class, pg_check_visible(oid) where relkind in ('r', 't');
                        select count(*) from pg_class, pg_check_frozen(oid) where relkind in ('r', 't');
                        select stock(20001, 26000);
                        """)).isEqualTo("0\n0");
        String queries = CONDITIONS.stream()
                .map(condition -> "select count(*), sum(id) from item where " + condition + ";")
                .collect(Collectors.joining("\n"));
        assertThat(cluster.sql("set enable_seqscan = off;" + queries))
                .isEqualTo(cluster.sql("set enable_indexscan = off; set enable_bitmapscan = off;" + queries));
        cluster.tool("pg_amcheck", "--heapallindexed", "-d", "postgres");
        assertThat(cluster.stop().log()).doesNotContain("WARNING", "PANIC");
        CheckRequest request = new CheckRequest(Engine.location(cluster), "postgres", List.of(), ScanOptions.DEFAULT);
        assertThat(new Verifier(WalRig.STORAGE).run(request, new WorkControl()).findings())
                .isEmpty();
    }
}
