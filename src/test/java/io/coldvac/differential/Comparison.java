package io.coldvac.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Engine;
import io.coldvac.testing.TestCluster;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Vacuums a cluster with coldvac and a copy of it with PostgreSQL, and demands the same outcome in three steps.
 *
 * <ol>
 *   <li>The heaps agree item by item ({@link HeapComparison}), as do pg_class and the entries of the indexes.
 *   <li>amcheck and pg_visibility find nothing.
 *   <li>After new rows have filled the freed slots, every probe returns the reference's rows by every kind of scan.
 *       Only this shows an index entry that outlived its row; amcheck passes it.
 * </ol>
 *
 * <p>Indexes, rows and probes are checked in database {@code postgres}, heaps in every database that is vacuumed and
 * allows connections. The cluster is left running, with the refill in it.
 */
public final class Comparison {
    private static final String USER_TABLES_FULL =
            "select 'vacuum full ' || oid::regclass from pg_class where relkind in ('r', 'm') and oid >= 16384 \\gexec";

    private final TestCluster ours;
    private VacuumOptions options = VacuumOptions.builder().build();
    private @Nullable String database = "postgres";
    private List<String> tables = List.of();
    private List<String> probes = List.of();
    private String refill = "";
    private boolean crash;

    private Comparison(TestCluster cluster) {
        ours = cluster;
    }

    /** By default the whole of database {@code postgres} is vacuumed, with default options. */
    public static Comparison of(TestCluster cluster) {
        return new Comparison(cluster);
    }

    public Comparison options(VacuumOptions.Builder value) {
        options = value.build();
        return this;
    }

    public Comparison tables(String... names) {
        tables = List.of(names);
        return this;
    }

    public Comparison wholeImage() {
        database = null;
        return this;
    }

    /** Queries that an index can answer. */
    public Comparison probes(String... queries) {
        probes = List.of(queries);
        return this;
    }

    /** Writes for both sides. Their effect must not depend on where rows lie. */
    public Comparison refill(String sql) {
        refill = sql;
        return this;
    }

    /** Also crashes both servers after the refill, lets them recover and vacuum, and probes again. */
    public Comparison thenCrash() {
        crash = true;
        return this;
    }

    public VacuumResult run() {
        // A page that the background writer has pinned would be passed over by the reference.
        try (TestCluster theirs =
                ours.stop().copy().configure("bgwriter_lru_maxpages = 0").start()) {
            int logStart = ours.log().length();
            long nextXid = Long.parseLong(theirs.sql("select txid_snapshot_xmax(txid_current_snapshot())"));
            List<String> databases = database != null
                    ? List.of(database)
                    : theirs.sql("select datname from pg_database where datallowconn and datconnlimit <> -2")
                            .lines()
                            .toList();
            Map<String, List<HeapFacts>> expected = new LinkedHashMap<>();
            for (String name : databases) {
                theirs.sql(name, vacuumStatement());
            }
            for (String name : databases) {
                expected.put(name, HeapFacts.list(theirs, name, tables.isEmpty()));
            }
            // A checkpoint would not write the pages of unlogged tables.
            theirs.stop();

            VacuumResult result = Engine.vacuum(ours, options, database, tables.toArray(String[]::new));

            expected.values()
                    .forEach(heaps ->
                            heaps.forEach(heap -> new HeapComparison(heap, ours, theirs).assertSame(options.freeze())));
            ours.start();
            theirs.start();
            expected.forEach((name, heaps) -> compareFigures(name, heaps, result, nextXid));
            compareContents(theirs);
            assertNoComplaints(logStart);
            return result;
        }
    }

    /** For options with {@code full}. Rows move, so sizes take the place of the first step, unless a slot holds rows back. */
    public VacuumResult againstVacuumFull(boolean compareSizes) {
        try (TestCluster theirs = ours.stop().copy().start()) {
            int logStart = ours.log().length();
            String[] names = tables.toArray(String[]::new);
            theirs.sql(tables.isEmpty() ? USER_TABLES_FULL : "vacuum full " + String.join(", ", tables));
            VacuumResult dryRun =
                    Engine.attempt(ours, options.toBuilder().dryRun(true).build(), new JobControl(), database, names);
            VacuumResult result = Engine.vacuum(ours, options, database, names);
            ours.start().sql(Checks.EXTENSIONS);
            ShrunkSizes.assertFiguresHold(ours, result, dryRun);
            if (compareSizes) {
                ShrunkSizes.assertAsSmall(ours, theirs);
            }
            assertSoundUnderWrites(theirs, false);
            assertNoComplaints(logStart);
            return result;
        }
    }

    private void assertNoComplaints(int logStart) {
        assertThat(ours.log().substring(logStart).lines().filter(line -> line.matches(".*(WARNING|PANIC): .*")))
                .as("the server's complaints")
                .isEmpty();
    }

    private String vacuumStatement() {
        List<String> given = new ArrayList<>(List.of(
                "freeze " + options.freeze(),
                "disable_page_skipping " + options.disablePageSkipping(),
                "process_toast " + options.processToast(),
                "parallel 0"));
        if (options.truncate() != null) {
            given.add("truncate " + options.truncate());
        }
        if (options.indexCleanup() != null) {
            given.add("index_cleanup " + options.indexCleanup());
        }
        return "vacuum (" + String.join(", ", given) + ") " + String.join(", ", tables);
    }

    private void compareFigures(String name, List<HeapFacts> expected, VacuumResult result, long nextXid) {
        Set<Long> wholly = result.relations().stream()
                .filter(table -> table.database().equals(name) && table.pagesScanned() == table.pagesBefore())
                .map(RelationResult::oid)
                .collect(Collectors.toSet());
        assertThat(HeapFacts.list(ours, name, tables.isEmpty()))
                .zipSatisfy(
                        expected,
                        (found, wanted) -> found.assertAgreesWith(
                                wanted, wholly.contains(found.oid()), options.freeze(), (int) nextXid));
        assertThat(ours.sql(name, Checks.DATABASE_LIMITS))
                .as("tables outside the limits of " + name)
                .isEmpty();
    }

    private void compareContents(TestCluster theirs) {
        // Before anything else has read the tables, since a query prunes pages and marks index entries dead.
        assertSameAnswer(theirs, Checks.EXTENSIONS + Checks.INDEX_ENTRIES, "the entries of btree and hash indexes");
        assertThat(Probes.indexHits(ours, probes))
                .as("TIDs from each index")
                .isEqualTo(Probes.indexHits(theirs, probes));
        assertSoundUnderWrites(theirs, true);
    }

    private void assertSoundUnderWrites(TestCluster theirs, boolean samePlaces) {
        assertSound(theirs, samePlaces);
        if (!refill.isEmpty()) {
            ours.sql(refill);
            theirs.sql(refill);
            assertSound(theirs, false);
        }
        if (crash) {
            ours.crash().start().sql("vacuum freeze");
            theirs.crash().start();
            assertSound(theirs, false);
        }
    }

    private void assertSound(TestCluster theirs, boolean samePlaces) {
        assertThat(ours.sql(Checks.SOUNDNESS))
                .as("what amcheck and pg_visibility found")
                .isEmpty();
        assertSameAnswer(theirs, Checks.rows(samePlaces), "the rows");
        Probes.assertEveryScanAgrees(ours, theirs, probes);
    }

    private void assertSameAnswer(TestCluster theirs, String query, String what) {
        assertThat(ours.sql(query).lines().toList())
                .as(what)
                .containsExactlyElementsOf(theirs.sql(query).lines().toList());
    }
}
