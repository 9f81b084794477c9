package io.coldvac.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.tid.TidMap;
import io.coldvac.testing.TestCluster;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a running PostgreSQL says of the specimens. */
final class ServerChecks {
    private static final String SEQUENTIAL = plan("seqscan");
    private static final String INDEX = plan("indexscan");
    private static final String BITMAP = plan("bitmapscan");
    private static final Pattern HITS = Pattern.compile("Bitmap Index Scan on (\\w+) \\(actual rows=(\\d+)");

    private ServerChecks() {}

    private static String plan(String only) {
        return "set max_parallel_workers_per_gather = 0; set enable_seqscan = off; set enable_indexscan = off;"
                + "set enable_bitmapscan = off; set enable_" + only + " = on;";
    }

    /** amcheck accepts each index that it knows, and each kind of scan gives the same rows. */
    static void assertSound(TestCluster server, Specimen... specimens) {
        StringBuilder amcheck = new StringBuilder();
        StringBuilder probes = new StringBuilder();
        for (Specimen specimen : specimens) {
            if (specimen.method().equals("btree")) {
                amcheck.append("select bt_index_parent_check('%s', true, true);".formatted(specimen.index()));
            } else if (specimen.method().equals("gin") && server.postgres().major() >= 18) {
                amcheck.append("select gin_index_check('%s');".formatted(specimen.index()));
            }
            probes.append("select '%s', count(*), sum(hashint4(id)) from (%s) q;"
                    .formatted(specimen.table(), specimen.probe()));
        }
        String expected = server.sql(amcheck + SEQUENTIAL + probes);
        assertThat(server.sql(INDEX + probes)).as("index scans").isEqualTo(expected.strip());
        assertThat(server.sql(BITMAP + probes)).as("bitmap scans").isEqualTo(expected.strip());
    }

    /** The TIDs that each index returns for its probe, counted before the heap can hide stale ones. */
    static Map<String, Long> hits(TestCluster server) {
        String plans = server.sql(
                BITMAP + Specimen.forAll(s -> "explain (analyze, costs off, timing off) " + s.probe() + ";"));
        return HITS.matcher(plans)
                .results()
                .collect(Collectors.toMap(hit -> hit.group(1), hit -> Long.valueOf(hit.group(2))));
    }

    /** The TIDs of a table's live rows, in order. */
    static long[] liveTids(TestCluster server, String table) {
        return server.sql("select (p[0]::bigint << 16) + p[1]::int from (select ctid::text::point p from " + table
                        + ") t order by 1")
                .lines()
                .mapToLong(Long::parseLong)
                .toArray();
    }

    /** Runs VACUUM FULL on a table without updates, and returns where it has put the rows. */
    static TidMap vacuumFull(TestCluster server, String table) {
        long[] before = liveTids(server, table);
        server.sql("vacuum full " + table);
        return mapOf(before, liveTids(server, table));
    }

    static TidMap mapOf(long[] before, long[] after) {
        return (tids, count) -> {
            for (int i = 0; i < count; i++) {
                int row = Arrays.binarySearch(before, tids[i]);
                tids[i] = row < 0 ? TidMap.DEAD : after[row];
            }
        };
    }

    /** The one row of a query, whose columns must all be numbers. */
    static Map<String, Double> figures(TestCluster server, String query) {
        return server.sql("select key, value from (" + query + ") r, json_each_text(row_to_json(r))")
                .lines()
                .map(line -> line.split("\\|", -1))
                .collect(Collectors.toMap(row -> row[0], row -> Double.valueOf(row[1])));
    }
}
