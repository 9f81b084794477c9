package io.coldvac.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.engine.vacuum.JobControl;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The repair of one HNSW index by itself, and in the kinds of job. */
class HnswStepsTest {
    private static final VectorTable TABLE = VectorTable.hnsw("t", 3000, "vector", "l2", "<->");

    /** The table has these values compressed, and each fills a page of the index, whose lists are on the next. */
    private static final VectorTable WIDE = new VectorTable(
            "wide",
            60,
            "vector(2000)",
            "point(id, 4, 2) || array_fill(0::real, '{1996}')",
            "hnsw (v vector_l2_ops)",
            "<->");

    /** Fourteen rows have each value. */
    private static final VectorTable EQUAL =
            new VectorTable("equal", 700, "vector(5)", "point(id % 50, 5, 2)", "hnsw (v vector_l2_ops)", "<->");

    private static final VectorTable FLAT =
            new VectorTable("flat", 3000, "vector(5)", "point(id, 5, 2)", "ivfflat (v) with (lists = 3)", "<->");

    /** By inner product the short ones among these vectors are nobody's near neighbours. */
    private static final VectorTable NORMS = new VectorTable(
            "norms",
            1000,
            "vector(5)",
            "array(select x * (1 + id % 9) from unnest(point(id, 5, 2)) x)",
            "hnsw (v vector_ip_ops) with (m = 4, ef_construction = 16)",
            "<#>");

    /** With so few links, clusters close themselves off. */
    private static final VectorTable ISLANDS = new VectorTable(
            "islands",
            1000,
            "vector(5)",
            "point(id, 5, 0.01)",
            "hnsw (v vector_l2_ops) with (m = 2, ef_construction = 4)",
            "<->");

    private static final List<VectorTable> ALL = List.of(TABLE, WIDE, EQUAL, FLAT);
    private static final int ENTRY = 40;
    private static final int VERSION = 28;

    private static TestCluster template;

    private final TestCluster cluster = template.copy();

    @BeforeAll
    static void build() {
        template = TestCluster.create(Postgres.withPgvector()).start();
        template.sql(VectorTable.SETUP
                + NORMS.create()
                + ISLANDS.create()
                + forAll(VectorTable::create)
                        .replace("insert into wide", "alter table wide alter v set storage main; insert into wide"));
        template.stop();
    }

    @AfterAll
    static void dropTemplate() {
        template.close();
    }

    @AfterEach
    void drop() {
        cluster.close();
    }

    @Test
    void afterEveryBatchASearchReachesTheLiveElementsAndNoDeletedOne() throws IOException {
        StoredIndex index = new StoredIndex(cluster, TABLE.indexName());
        long entryRow = StoredGraph.of(index.bytes()).entryRow();
        LongPredicate dead = tid -> tid % 3 == 0 || tid == entryRow;
        long[] live = Arrays.stream(index.read().tids()).filter(dead.negate()).toArray();
        byte[] before = index.bytes();

        StoredIndex.Run run = index.vacuum(2, 0, dead);

        assertThat(index.read().tids()).isEqualTo(live);
        assertThat(index.read().figures())
                .containsEntry("dead_items", 0L)
                .containsEntry("placeholders", 3000L - live.length);
        assertThat(run.steps()).hasSizeGreaterThan(5);
        index.restore(before);
        for (StoredIndex.Step step : run.steps()) {
            index.apply(step);
            assertThat(index.read().faults()).isEmpty();
            assertThat(Arrays.stream(StoredGraph.of(index.bytes()).reachableRows())
                            .filter(dead.negate())
                            .count())
                    .isGreaterThan(live.length * 995L / 1000);
        }
    }

    @Test
    void afterARepairLinksOnLayer0LeadFromEveryRowToEveryOther() throws IOException {
        for (VectorTable table : List.of(NORMS, ISLANDS)) {
            StoredIndex index = new StoredIndex(cluster, table.indexName());
            assertThat(StoredGraph.of(index.bytes()).rowsLinkedBothWaysWithEntry())
                    .hasSizeLessThan(table.rows());

            index.vacuum(2, 0, tid -> tid % 5 < 2);

            assertThat(StoredGraph.of(index.bytes()).rowsLinkedBothWaysWithEntry())
                    .isEqualTo(index.read().tids());
        }
    }

    @Test
    void aLaterJobFinishesWhatAStoppedOneLeft() throws IOException {
        StoredIndex index = new StoredIndex(cluster, TABLE.indexName());
        byte[] before = index.bytes();
        List<StoredIndex.Step> steps = index.vacuum(1, 0, tid -> tid % 2 == 0).steps();
        index.restore(before);
        for (StoredIndex.Step step : steps.subList(0, steps.size() / 2)) {
            index.apply(step);
        }
        assertThat(index.read().figure("dead_items")).isPositive();

        Engine.attempt(cluster, VacuumOptions.builder().build(), new JobControl(), "postgres", "t");

        StoredIndex.Contents after = new StoredIndex(cluster, TABLE.indexName()).read();
        assertThat(after.figure("dead_items")).isZero();
        assertThat(StoredGraph.of(index.bytes()).reachableRows()).hasSameSizeAs(after.tids());
    }

    @Test
    void workersRoundsAndTheRoomForValuesDoNotChangeTheBytes() throws IOException {
        StoredIndex index = new StoredIndex(cluster, TABLE.indexName());
        byte[] before = index.bytes();
        index.vacuum(1, 0, tid -> tid % 2 == 0 || tid % 5 == 0);
        byte[] expected = index.bytes();
        index.restore(before);

        index.limitMemory(200 << 10);
        index.vacuum(4, 0, tid -> tid % 2 == 0, tid -> tid % 5 == 0);

        assertThat(index.bytes()).isEqualTo(expected);
    }

    @Test
    void anIndexWithNothingOrLittleLeftTakesNewRowsInItsOldSpace() {
        cluster.start().sql(TABLE.delete("id > 3") + WIDE.delete("true") + EQUAL.delete("true") + FLAT.delete("true"));
        long bytes = ALL.stream().mapToLong(table -> table.indexBytes(cluster)).sum();

        vacuumAll(VacuumOptions.builder());

        assertThat(ALL).extracting(table -> table.reached(cluster)).containsExactly(3, 0, 0, 0);
        cluster.sql(forAll(table -> table.insert(5001, 5000 + table.rows() / 2)));
        assertThat(ALL.stream().mapToLong(table -> table.indexBytes(cluster)).sum())
                .isEqualTo(bytes);
        assertAllFindTheirRows();
    }

    @Test
    void wideAndEqualValuesKeepTheirLiveRows() {
        assertThat(cluster.start().sql("select bool_and(pg_column_compression(v) is not null) from wide"))
                .isEqualTo("t");
        cluster.sql(forAll(table -> table.delete("id % 3 = 0 or id % 50 < 9")));

        vacuumAll(VacuumOptions.builder().maintenanceWorkMemBytes(VacuumOptions.MIN_WORK_MEM_BYTES));

        assertAllFindTheirRows();
    }

    @Test
    void aShrinkLeavesNoDeadElement() {
        cluster.start().sql(forAll(table -> table.delete("id % 3 <> 0")));

        VacuumResult result = vacuumAll(VacuumOptions.builder().full(true).wal(WalMode.NONE));

        assertThat(result.relations())
                .filteredOn(
                        table -> table.name().equals("public.t") || table.name().equals("public.flat"))
                .hasSize(2)
                .allMatch(table -> table.pagesAfter() < table.pagesBefore() / 2);
        assertAllFindTheirRows();
        cluster.sql(forAll(table -> table.insert(5001, 5100)));
        assertAllFindTheirRows();
        assertThat(new StoredIndex(cluster.stop(), TABLE.indexName()).read().figure("dead_items"))
                .isZero();
    }

    @Test
    void aDryRunChangesNothing() {
        cluster.start().sql(forAll(table -> table.delete("id % 3 = 0")));
        Map<String, String> before = cluster.stop().fingerprint();

        VacuumResult result =
                Engine.vacuum(cluster, VacuumOptions.builder().dryRun(true).build(), "postgres", "t");

        assertThat(result.relations().getFirst().indexes().getFirst().tuplesRemoved())
                .isEqualTo(1000);
        assertThat(cluster.fingerprint()).isEqualTo(before);
    }

    @Test
    void anUnknownVersionIsNamedAndLeftAlone() throws IOException {
        cluster.start().sql(forAll(table -> table.delete("id % 3 = 0")));
        for (VectorTable table : List.of(TABLE, FLAT)) {
            StoredIndex index = new StoredIndex(cluster.isRunning() ? cluster.stop() : cluster, table.indexName());
            index.patch((block, page) -> page.putI32(VERSION, block == 0 ? 2 : page.i32(VERSION)));
            byte[] before = index.bytes();

            VacuumResult result = Engine.vacuum(
                    cluster,
                    VacuumOptions.builder().full(true).wal(WalMode.NONE).build(),
                    "postgres",
                    table.name());

            assertThat(result.relations().getFirst().deadItemsKept()).isEqualTo(1000);
            assertThat(String.join("\n", result.warnings())).contains(table.indexName(), "on-disk version 2");
            assertThat(index.bytes()).isEqualTo(before);
        }
    }

    @Test
    void verifyFindsAnEntryPointThatLeadsNowhere() throws IOException {
        StoredIndex index = new StoredIndex(cluster, TABLE.indexName());
        index.patch((block, page) -> page.putU16(ENTRY + 4, block == 0 ? 999 : page.u16(ENTRY + 4)));

        assertThat(index.read().faults()).singleElement().asString().contains("item 999");
    }

    private VacuumResult vacuumAll(VacuumOptions.Builder options) {
        VacuumResult result = Engine.vacuum(
                cluster.stop(),
                options.build(),
                "postgres",
                ALL.stream().map(VectorTable::name).toArray(String[]::new));
        cluster.start();
        return result;
    }

    private void assertAllFindTheirRows() {
        for (VectorTable table : ALL) {
            int rows = Integer.parseInt(cluster.sql("select count(*) from " + table.name()));
            assertThat(table.reached(cluster)).as(table.name()).isBetween(rows * 98 / 100, rows);
            assertThat(table.recall(cluster)).as(table.name()).isGreaterThan(0.9);
        }
    }

    private static String forAll(Function<VectorTable, String> sql) {
        return ALL.stream().map(sql).collect(Collectors.joining());
    }
}
