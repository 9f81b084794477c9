package io.coldvac.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Searches find as much as after the server's VACUUM. {@code -Dcoldvac.vectorRows} makes the tables larger. */
class PgvectorRecallTest {
    private static final int ROWS = Integer.getInteger("coldvac.vectorRows", 1500);
    private static final String SOME = "abs(hashint4(id) % 10) < 4";

    /**
     * pgvector draws each element's layer from a generator that cannot be seeded, and a search that ends in the wrong
     * cluster finds nothing. Where one graph's recall varies too much by that, a case takes the mean of several.
     */
    private record Case(VectorTable table, String deleted, int graphs) {
        Case(VectorTable table, String deleted) {
            this(table, deleted, 1);
        }

        Case onGraphs(int count) {
            return new Case(table, deleted, count);
        }

        Stream<VectorTable> tables() {
            return IntStream.range(0, graphs).mapToObj(graph -> table.named(table.name() + "_" + graph));
        }

        double recall(TestCluster server) {
            return tables().mapToDouble(each -> each.recall(server)).average().orElseThrow();
        }

        long meanIndexBytes(TestCluster server) {
            return tables().mapToLong(each -> each.indexBytes(server)).sum() / graphs;
        }

        String sql(Function<VectorTable, String> statement) {
            return tables().map(statement).collect(Collectors.joining());
        }
    }

    private static Case l2(String name, String deleted) {
        return new Case(VectorTable.hnsw(name, ROWS, "vector", "l2", "<->"), deleted);
    }

    /** Separate clusters are easily cut off, and points without any are hard to search. */
    private static Case spread(String name, String value) {
        VectorTable like = l2(name, SOME).table();
        return new Case(new VectorTable(name, ROWS, like.type(), value, like.index(), like.operator()), SOME);
    }

    @Test
    void withRandomAndClusteredDeletesAndOverSeveralJobs() {
        compare(
                2,
                List.of(
                        l2("few", "hashint4(id) % 20 = 0"),
                        l2("many", SOME),
                        spread("tight", "point(id, 21, 0.2)").onGraphs(16),
                        spread("even", "point(id, 21, 100)"),
                        l2("most", "hashint4(id) % 10 <> 0"),
                        l2("clusters", "id % 20 < 12"),
                        l2("stragglers", "id % 20 < 16 and id % 97 <> 0")));
    }

    @Test
    void withEveryTypeAndDistance() {
        Map<String, String> operators = new TreeMap<>(Map.of("l2", "<->", "ip", "<#>", "cosine", "<=>", "l1", "<+>"));
        List<VectorTable> tables = new ArrayList<>();
        for (String type : List.of("vector", "halfvec", "sparsevec")) {
            operators.forEach((distance, operator) ->
                    tables.add(VectorTable.hnsw(type + "_" + distance, ROWS / 3, type, distance, operator)));
        }
        tables.add(VectorTable.hnsw("hamming", ROWS / 3, "bit", "hamming", "<~>"));
        tables.add(VectorTable.hnsw("jaccard", ROWS / 3, "bit", "jaccard", "<%>"));
        for (VectorTable like : List.of(tables.get(0), tables.get(5), tables.get(12))) {
            String index = like.index().replace("hnsw", "ivfflat").replaceFirst("with .*", "with (lists = 3)");
            tables.add(new VectorTable("flat_" + like.name(), ROWS, like.type(), like.value(), index, like.operator()));
        }
        compare(1, tables.stream().map(table -> new Case(table, SOME)).toList());
    }

    private static void compare(int jobs, List<Case> cases) {
        try (TestCluster ours = TestCluster.create(Postgres.withPgvector()).start()) {
            ours.sql(VectorTable.SETUP + forAll(cases, each -> each.sql(VectorTable::create)));
            try (TestCluster theirs = ours.stop().copy().start()) {
                ours.start();
                for (int job = 1; job <= jobs; job++) {
                    vacuumAndRefill(ours, theirs, cases, job);
                }
            }
        }
    }

    private static void vacuumAndRefill(TestCluster ours, TestCluster theirs, List<Case> cases, int job) {
        String deletes = forAll(
                cases, each -> each.sql(table -> table.delete(each.deleted().replace("(id)", "(id * " + job + ")"))));
        String[] names =
                cases.stream().flatMap(Case::tables).map(VectorTable::name).toArray(String[]::new);
        ours.sql(deletes);
        theirs.sql(deletes + "vacuum " + String.join(", ", names));

        VacuumResult result = Engine.vacuum(ours.stop(), VacuumOptions.builder().build(), "postgres", names);

        assertThat(result.relations()).allMatch(table -> table.deadItemsKept() == 0);
        assertAsGood(ours.start(), theirs, cases);
        String inserts =
                forAll(cases, each -> each.sql(table -> table.insert(job * 100_000, job * 100_000 + table.rows() / 4)));
        ours.sql(inserts);
        theirs.sql(inserts);
        assertAsGood(ours, theirs, cases);
    }

    private static void assertAsGood(TestCluster ours, TestCluster theirs, List<Case> cases) {
        for (Case each : cases) {
            String name = each.table().name();
            assertThat(each.recall(ours)).as(name).isGreaterThan(each.recall(theirs) - 0.02);
            assertThat(each.meanIndexBytes(ours))
                    .as(name)
                    .isLessThan(each.meanIndexBytes(theirs) * 21 / 20 + 3 * Page.BYTES);
        }
    }

    private static String forAll(List<Case> cases, Function<Case, String> sql) {
        return cases.stream().map(sql).collect(Collectors.joining());
    }
}
