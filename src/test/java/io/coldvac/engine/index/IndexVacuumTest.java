package io.coldvac.engine.index;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.vacuum.request.IndexCleanup;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.RelationResult;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.Arrays;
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

/** The same tables vacuumed by coldvac and by PostgreSQL. */
@ParameterizedClass
@MethodSource("io.coldvac.testing.Postgres#tested")
class IndexVacuumTest {
    private static final String[] TABLES =
            Arrays.stream(Specimen.values()).map(Specimen::table).toArray(String[]::new);
    private static final VacuumOptions OPTIONS =
            VacuumOptions.builder().indexCleanup(IndexCleanup.ON).build();

    private static TestCluster bloated;
    private static TestCluster theirs;
    private static TestCluster ours;
    private static VacuumResult result;

    @Parameter
    Postgres postgres;

    @BeforeParameterizedClassInvocation
    static void vacuumBothWays(Postgres postgres) {
        bloated = Specimen.clusterOfAll(postgres);
        bloated.sql("create index ranges on btree_plain using brin (id) with (pages_per_range = 4);"
                + Specimen.forAll(Specimen::deleteSome));
        bloated.stop();
        theirs = bloated.copy().start();
        theirs.sql("vacuum (index_cleanup on) " + String.join(", ", TABLES));
        theirs.stop();
        ours = bloated.copy();
        result = Engine.vacuum(ours, OPTIONS, "postgres", TABLES);
    }

    @AfterParameterizedClassInvocation
    static void removeClusters() {
        Stream.of(bloated, theirs, ours).filter(Objects::nonNull).forEach(TestCluster::close);
    }

    private static RelationResult.IndexResult resultOf(VacuumResult result, Specimen specimen) {
        return result.relations().stream()
                .flatMap(relation -> relation.indexes().stream())
                .filter(index -> index.name().endsWith(specimen.index()))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void keepsTheSameTidsAndFreesAsManyPages() {
        for (Specimen specimen : Specimen.values()) {
            StoredIndex.Contents got = new StoredIndex(ours, specimen.index()).read();
            StoredIndex.Contents wanted = new StoredIndex(theirs, specimen.index()).read();
            assertThat(wanted.faults()).as("%s after PostgreSQL", specimen).isEmpty();
            assertThat(got.faults()).as("%s", specimen).isEmpty();
            assertThat(Arrays.mismatch(got.tids(), wanted.tids()))
                    .as("%s", specimen)
                    .isEqualTo(-1);
            // PostgreSQL frees the whole pending list, by merging it.
            if (specimen != Specimen.GIN_PENDING) {
                String freed = switch (specimen.method()) {
                    case "hash" -> "unused_pages";
                    case "spgist" -> "empty_pages";
                    default -> "deleted_pages";
                };
                assertThat(got.figure(freed)).as("%s", specimen).isGreaterThanOrEqualTo(wanted.figure(freed));
            }
            if (!specimen.method().equals("spgist")) {
                assertThat(resultOf(result, specimen).pagesNewlyDeleted())
                        .as("%s", specimen)
                        .isPositive();
            }
        }
    }

    @Test
    void givesTheSameAnswersAndStatistics() {
        String statistics = "select relname, relpages, reltuples from pg_class"
                + " where relname like '%\\_i' and relname <> 'gin_pending_i' order by 1";
        try (TestCluster got = ours.copy().start();
                TestCluster wanted = theirs.copy().start()) {
            assertThat(ServerChecks.hits(got)).hasSize(Specimen.values().length).isEqualTo(ServerChecks.hits(wanted));
            assertThat(got.sql(statistics)).isEqualTo(wanted.sql(statistics));
            ServerChecks.assertSound(got, Specimen.values());

            got.sql("create extension pageinspect");
            wanted.sql("create extension pageinspect");
            String metapages = """
                    select root, level, fastroot, fastlevel from bt_metap('btree_tall_i');
                    select ntuples from hash_metapage_info(get_raw_page('hash_long_chains_i', 0));
                    select n_total_pages, n_entry_pages, n_entries from gin_metapage_info(get_raw_page('gin_trees_i', 0));
                    """;
            assertThat(got.sql(metapages)).isEqualTo(wanted.sql(metapages));
            assertThat(got.sql("select pending_tuples from pgstatginindex('gin_pending_i')"))
                    .isEqualTo(got.sql("select count(*) from gin_pending where id > 4000"));
        }
    }

    @Test
    void reusesItsPagesAndStaysSoundUnderNewRows() {
        try (TestCluster server = ours.copy().start()) {
            String sizes = Specimen.forAll(s -> s.method().equals("spgist") || s == Specimen.GIN_PENDING
                    ? ""
                    : "select '%1$s', pg_relation_size('%1$s');".formatted(s.index()));
            String before = server.sql(sizes);
            server.sql(Specimen.forAll(s -> s.insert(s.rows() * 3 / 10, s.rows() * 4 / 10)));
            assertThat(server.sql(sizes)).isEqualTo(before);

            server.sql(Specimen.forAll(s -> s.insert(s.rows() / 2, s.rows())));
            ServerChecks.assertSound(server, Specimen.values());
            server.sql(Specimen.forAll(s -> "delete from %s where id %% 4 = 1;".formatted(s.table())) + "vacuum;");
            ServerChecks.assertSound(server, Specimen.values());
            assertThat(server.log()).doesNotContain("WARNING", "ERROR", "index \"");
        }
    }

    @Test
    void leavesEmptiedIndexesThatTakeRowsAgain() {
        try (TestCluster server = ours.copy().start()) {
            server.sql(Specimen.forAll(s -> "delete from " + s.table() + ";"));
            Engine.vacuum(server.stop(), OPTIONS.toBuilder().wal(WalMode.NONE).build(), "postgres", TABLES);
            server.start();
            assertThat(ServerChecks.hits(server).values()).containsOnly(0L);
            assertThat(server.sql("create extension pageinspect; select fastlevel from bt_metap('btree_tall_i')"))
                    .isEqualTo("0");
            server.sql(Specimen.forAll(s -> s.insert(s.rows() * 3 / 4, s.rows())));
            ServerChecks.assertSound(server, Specimen.values());
        }
    }

    @Test
    void dryRunReportsTheSame() {
        VacuumResult dry =
                Engine.vacuum(bloated, OPTIONS.toBuilder().dryRun(true).build(), "postgres", TABLES);
        for (Specimen specimen : Specimen.values()) {
            assertThat(resultOf(dry, specimen)).isEqualTo(resultOf(result, specimen));
        }
    }

    @Test
    void readsTheFiguresOfPgstattuple() {
        try (TestCluster server = ours.copy().start()) {
            Map<String, Map<String, Double>> wanted = new TreeMap<>();
            for (Specimen specimen : Specimen.values()) {
                String items = "tuple_count, tuple_len, dead_tuple_count, dead_tuple_len, free_space";
                String query = switch (specimen.method()) {
                    case "btree" -> "select s.*, " + items + " from pgstatindex('%1$s') s, pgstattuple('%1$s')";
                    case "hash" -> "select s.*, " + items + " from pgstathashindex('%1$s') s, pgstattuple('%1$s')";
                    case "gin" -> "select * from pgstatginindex('%s')";
                    default -> "select pg_relation_size('%s') as index_size";
                };
                wanted.put(specimen.index(), ServerChecks.figures(server, query.formatted(specimen.index())));
            }
            wanted.put(
                    "ranges",
                    ServerChecks.figures(
                            server,
                            "select 4 as pages_per_range, ceil(%d / 226.0 / 4) as summarized_ranges"
                                    .formatted(Specimen.BTREE_PLAIN.rows())));
            wanted.forEach((index, figures) -> {
                Map<String, Number> got = new StoredIndex(ours, index).read().figures();
                figures.forEach((name, value) -> assertThat(
                                requireNonNull(got.get(name), name).doubleValue())
                        .as("%s of %s", name, index)
                        .isCloseTo(value, within(0.011)));
            });
        }
    }
}
