package io.coldvac.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs queries through each kind of scan. */
final class Probes {
    private static final String SERIAL = "reset all; set max_parallel_workers_per_gather = 0;";
    private static final String SEQUENTIAL = SERIAL + "set enable_indexscan = off; set enable_bitmapscan = off;";
    private static final String INDEX = SERIAL + "set enable_seqscan = off; set enable_bitmapscan = off;";
    private static final String BITMAP = SERIAL + "set enable_seqscan = off; set enable_indexscan = off;";
    private static final Pattern BITMAP_SCAN = Pattern.compile("Bitmap Index Scan on (.+) \\(actual rows=(\\d+)");

    private Probes() {}

    static void assertEveryScanAgrees(TestCluster ours, TestCluster theirs, List<String> probes) {
        if (probes.isEmpty()) {
            return;
        }
        String digests = probes.stream()
                .map(probe ->
                        "select $q$%s$q$, count(*), sum(hashtextextended(q::text, 0)) from (%1$s) q;".formatted(probe))
                .collect(Collectors.joining("\n"));
        List<String> expected = theirs.sql(SEQUENTIAL + digests).lines().toList();
        List<String> found = ours.sql(SEQUENTIAL + digests + INDEX + digests + BITMAP + digests)
                .lines()
                .toList();
        int count = expected.size();
        assertThat(found.subList(0, count)).as("sequential scans").containsExactlyElementsOf(expected);
        assertThat(found.subList(count, 2 * count)).as("index scans").containsExactlyElementsOf(expected);
        assertThat(found.subList(2 * count, 3 * count)).as("bitmap scans").containsExactlyElementsOf(expected);
    }

    /**
     * How many TIDs each index returns, counted before the heap hides the stale ones. An index with {@code brin} in its
     * name is left out: it returns ranges, and only the server summarises new ones.
     */
    static List<String> indexHits(TestCluster cluster, List<String> probes) {
        String plans = probes.stream()
                .map(probe -> "explain (analyze, costs off, timing off) " + probe + ";")
                .collect(Collectors.joining("\n"));
        List<String> scans = BITMAP_SCAN
                .matcher(cluster.sql(BITMAP + plans))
                .results()
                .map(scan -> scan.group(1) + ": " + scan.group(2))
                .toList();
        assertThat(scans).as("the bitmap scans of " + probes).hasSizeGreaterThanOrEqualTo(probes.size());
        return scans.stream().filter(hits -> !hits.contains("brin")).toList();
    }
}
