package io.coldvac.engine.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.tid.TidMap;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Indexes rewritten for the heap that PostgreSQL's VACUUM FULL makes. That keeps the rows in order, so the old indexes,
 * with their TIDs mapped, can take the place of those that it built.
 */
@ParameterizedClass
@MethodSource("io.coldvac.testing.Postgres#tested")
class IndexRewriteTest {
    private static final String ODD = """
            create table odd (id int, few int, num numeric, word text, padded bpchar, big text, tag name,
                span interval, tags int[], words text[], mixed text);
            alter table odd alter word set storage external;
            create function fill_odd(int, int) returns void language sql as $$
                insert into odd select g, nullif(g % 9, 0), round((g % 40)::numeric, g % 3),
                    case when g % 7 > 0 then repeat('w', g % 200) || g % 11 end, g / 700 || repeat(' ', g % 4),
                    case when g % 20 = 0 then left(noise(90), 2688) || lpad((g % 900)::text, 4, '0')
                         when g % 20 = 1 then repeat('z', 9000) || g % 3 end,
                    'n' || g % 1000, case when g % 2 = 0 then interval '24 hours' else interval '1 day' end,
                    case when g % 13 = 0 then null when g % 17 = 0 then '{}' else array[g % 4, null, 10 + g % 50] end,
                    array[left(noise(60), 1800) || g % 40], repeat('m', 300) || g % 3
                from generate_series($1, $2) g $$;
            select fill_odd(1, 4000);
            create unique index odd_unique on odd (id) include (word) with (fillfactor = 50);
            create index odd_nulls on odd (few desc nulls last, word, id);
            create index odd_wide_tail on odd (id, big) where big like 'z%' or id % 20 > 0;
            create index odd_numeric on odd (num, few) with (fillfactor = 100);
            create index odd_padded on odd (padded);
            create index odd_big on odd (big);
            create index odd_name on odd (tag, few) with (fillfactor = 10);
            -- A build takes the values as the heap has compressed them, and an insert takes them plain.
            create index odd_mixed on odd (mixed, id);
            create index odd_span on odd (span);
            create index odd_plain on odd (few) with (deduplicate_items = off);
            create index odd_expression on odd ((id / 3), lower(word)) where few > 2;
            create index odd_emptied on odd (id) where id % 3 = 0;
            create index odd_empty on odd (id) where id < 0;
            create index odd_gin on odd using gin (tags, words);
            create index odd_gin_emptied on odd using gin (tags) where id % 3 = 0;
            create index odd_brin on odd using brin (id) with (pages_per_range = 2);
            select fill_odd(4001, 6000);
            delete from odd where id % 3 = 0 or id between 1000 and 2500;

            -- The list of key 0 just fits its entry, until the rows spread out. Key 9 is only in the pending list,
            -- and only the server knows how addresses sort.
            create table spread (id int, v inet[]);
            insert into spread select g, array['0.0.0.0'::inet + g / 2650] from generate_series(1, 2700) g;
            create index spread_i on spread using gin (v);
            insert into spread select g, array['0.0.0.1', '0.0.0.1'::inet + g % 2 * 8] from generate_series(3001, 3100) g;
            alter table spread set (fillfactor = 10);
            """;

    /**
     * The server puts a new bpchar in the posting list of one with other trailing blanks, in an index that it built
     * itself too, and amcheck then misses that row.
     */
    private static final String CHECK_ODD = """
            select count(bt_index_parent_check(c.oid, relname <> 'odd_padded', true))
            from pg_class c join pg_am a on a.oid = relam
            where relname like 'odd%' and amname = 'btree';
            """;

    private static final String PROBE_ODD = """
            select count(*), sum(id) from odd where tags @> array[1, 11];
            select count(*), sum(id) from odd where tags = '{}';
            select count(*), sum(id) from spread where v && '{0.0.0.0, 0.0.0.1}';
            select count(*), sum(id) from spread where v @> '{0.0.0.1, 0.0.0.9}';
            select count(*), sum(id) from odd where tags && array[2] and words @> array[left(noise(60), 1800) || 6];
            """;

    /** A rebuild of odd_mixed is smaller, since it takes the heap's compressed values where inserts left plain ones. */
    private static final String SIZES = """
            select relname, pg_relation_size(c.oid) / 8192 from pg_class c join pg_am a on a.oid = relam
            where c.oid >= 16384 and amname in ('btree', 'gin') and relname not like 'pg_toast%' and relname <> 'odd_mixed'
            """;

    private static TestCluster bloated;
    private static TestCluster shrunk;
    private static Map<String, Double> rebuiltSizes;
    private static Map<String, Long> rebuiltHits;
    private static String rebuiltOdd;

    @Parameter
    Postgres postgres;

    @BeforeParameterizedClassInvocation
    static void rewriteAll(Postgres postgres) throws IOException {
        bloated = Specimen.clusterOfAll(postgres);
        bloated.sql(ODD + Specimen.forAll(Specimen::deleteSome));
        List<String> tables = Stream.concat(
                        Arrays.stream(Specimen.values()).map(Specimen::table), Stream.of("odd", "spread"))
                .toList();
        shrunk = bloated.stop().copy().start();
        Map<String, TidMap> maps = new HashMap<>();
        for (String table : tables) {
            TidMap map = ServerChecks.vacuumFull(shrunk, table);
            shrunk.sql("select indexname from pg_indexes where tablename = '" + table + "'")
                    .lines()
                    .forEach(index -> maps.put(index, map));
        }
        rebuiltSizes = sizes(shrunk);
        rebuiltHits = ServerChecks.hits(shrunk);
        rebuiltOdd = shrunk.sql(PROBE_ODD);
        shrunk.stop();
        for (Map.Entry<String, TidMap> index : maps.entrySet()) {
            new StoredIndex(bloated, index.getKey()).rewrite(index.getValue(), new StoredIndex(shrunk, index.getKey()));
        }
    }

    @AfterParameterizedClassInvocation
    static void removeClusters() {
        Stream.of(bloated, shrunk).filter(Objects::nonNull).forEach(TestCluster::close);
    }

    private static Map<String, Double> sizes(TestCluster server) {
        Map<String, Double> sizes = new TreeMap<>();
        server.sql(SIZES)
                .lines()
                .map(line -> line.split("\\|", -1))
                .forEach(row -> sizes.put(row[0], Double.valueOf(row[1])));
        return sizes;
    }

    @Test
    void findsWhatRebuiltIndexesFindAndStaysSoundUnderNewWrites() {
        try (TestCluster server = shrunk.copy().start()) {
            ServerChecks.assertSound(server, Specimen.values());
            assertThat(ServerChecks.hits(server)).isEqualTo(rebuiltHits);
            assertThat(server.sql(CHECK_ODD)).isEqualTo("13");
            assertThat(server.sql("set enable_seqscan = off;" + PROBE_ODD)).isEqualTo(rebuiltOdd);
            assertThat(server.sql("select brin_summarize_new_values('odd_brin') > 0"))
                    .isEqualTo("t");

            // The rows of a stretch that is gone, and then keys that are there already.
            server.sql("select fill_odd(1000, 2500); delete from odd where id % 5 = 0; vacuum odd;"
                    + Specimen.forAll(s -> s.insert(s.rows() / 8, s.rows() / 3) + "delete from " + s.table()
                            + " where id % 4 = 1; vacuum " + s.table() + ";"));
            ServerChecks.assertSound(server, Specimen.values());
            assertThat(server.sql(CHECK_ODD)).isEqualTo("13");
            assertThat(server.sql("set enable_seqscan = off;" + PROBE_ODD))
                    .isEqualTo(server.sql("set enable_bitmapscan = off;" + PROBE_ODD));
        }
    }

    @Test
    void packsTreesAsTightlyAsARebuild() {
        try (TestCluster server = shrunk.copy().start()) {
            assertThat(sizes(server))
                    .allSatisfy((index, pages) -> assertThat(pages)
                            .as(index)
                            .isLessThanOrEqualTo(1.15 * rebuiltSizes.getOrDefault(index, 0.0) + 1));
        }
    }

    @Test
    void movesAGinListThatHasGrownToAPostingTree() {
        assertThat(new StoredIndex(bloated, "spread_i").read().figure("data_pages"))
                .isZero();
        assertThat(new StoredIndex(shrunk, "spread_i").read().figure("data_pages"))
                .isOne();
    }

    @Test
    void keepsPendingOnlyTheRowsWithAKeyThatHasNoKnownPlace() {
        assertThat(new StoredIndex(shrunk, "spread_i").read().figure("pending_tuples"))
                .isEqualTo(50);
    }

    @Test
    void leavesLinksThatVerifyAccepts() {
        for (Specimen specimen : Specimen.values()) {
            assertThat(new StoredIndex(shrunk, specimen.index()).read().faults())
                    .as(specimen.index())
                    .isEmpty();
        }
    }

    @Test
    void sizingFindsALeafThatTheRightLinksPassOver() throws IOException {
        StoredIndex index = new StoredIndex(bloated, Specimen.BTREE_PLAIN.index());
        byte[] sound = index.bytes();
        try {
            int rightLink = Page.BYTES - 12;
            index.patch((block, page) -> page.putI32(rightLink, page.i32(rightLink) + (block == 5 ? 1 : 0)));
            assertThatThrownBy(() -> index.measure((_, _) -> {}))
                    .isInstanceOf(ColdvacException.class)
                    .hasMessageContaining("block 7")
                    .hasMessageContaining("left link");
        } finally {
            index.restore(sound);
        }
    }
}
