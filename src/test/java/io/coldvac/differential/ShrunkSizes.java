package io.coldvac.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.TestCluster;
import java.util.Map;
import java.util.stream.Collectors;

/** Holds the sizes after a job with {@code full} against those after VACUUM FULL. */
final class ShrunkSizes {
    /** A line for each heap, B-tree and GIN index: its name and its pages. */
    private static final String SIZES = """
            with heaps as (select oid, oid::regclass::text as name from pg_class where relkind in ('r', 'm') and oid >= 16384
                union all select reltoastrelid, oid::regclass || ' toast' from pg_class where reltoastrelid <> 0 and oid >= 16384)
            select name, pg_relation_size(oid) / 8192 from heaps
            union all select 'index ' || c.oid::regclass, pg_relation_size(c.oid) / 8192
            from pg_class c join pg_index on indexrelid = c.oid
            where relam in (403, 2742) and relkind = 'i' and indisvalid and c.oid >= 16384 and relname not like 'pg_toast%'
            """;

    private ShrunkSizes() {}

    static void assertAsSmall(TestCluster ours, TestCluster theirs) {
        Map<String, Long> wanted = sizes(theirs);
        Map<String, Long> found = sizes(ours);
        found.forEach((name, pages) -> {
            // VACUUM FULL leaves out a TOAST table that no column needs any more.
            long reference = wanted.getOrDefault(name, 0L);
            double most = name.startsWith("index ") ? 1.15 * reference + 4 : 1.03 * reference + 1;
            assertThat(pages).as("the pages of " + name).isLessThanOrEqualTo((long) most);
        });
    }

    private static Map<String, Long> sizes(TestCluster cluster) {
        return cluster.sql(SIZES)
                .lines()
                .map(line -> line.split("\\|", -1))
                .collect(Collectors.toMap(columns -> columns[0], columns -> Long.valueOf(columns[1])));
    }

    /** The files, the visibility map and pg_class agree with the result, and that with the dry run's. */
    static void assertFiguresHold(TestCluster ours, VacuumResult result, VacuumResult dryRun) {
        StringBuilder queries = new StringBuilder();
        StringBuilder expected = new StringBuilder();
        assertThat(result.relations()).zipSatisfy(dryRun.relations(), (table, foretold) -> {
            assertThat(table.mode()).isEqualTo(foretold.mode());
            if (table.mode().equals("full")) {
                assertThat(table.pagesAfter()).isEqualTo(foretold.pagesAfter());
                assertThat(table.indexes()).isEqualTo(foretold.indexes());
                queries.append("""
            select relpages, reltuples::bigint, relallvisible, pg_relation_size(oid) / 8192, relfrozenxid,
                (select all_frozen from pg_visibility_map_summary(oid)) from pg_class where oid = %d;
            """.formatted(table.oid()));
                expected.append("%d|%d|%1$d|%1$d|%d|%1$d\n"
                        .formatted(table.pagesAfter(), table.tuplesRemaining(), table.frozenXidAfter()));
                for (RelationResult.IndexResult index : table.indexes()) {
                    queries.append(
                            "select relpages, pg_relation_size(oid) / 8192 from pg_class where oid = $q$%s$q$::regclass;\n"
                                    .formatted(index.name()));
                    expected.append("%d|%1$d\n".formatted(index.pages()));
                }
            }
        });
        assertThat(ours.sql(queries.toString())).isEqualToIgnoringNewLines(expected.toString());
    }
}
