package io.coldvac.engine.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.coldvac.engine.admission.Admission;
import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.page.ScanOptions;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.fault.SimulatedStorage;
import io.coldvac.fault.Specimen;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.SqlSession;
import io.coldvac.testing.TestCluster;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds inspect's figures against those of the pgstattuple extension on the same bytes. */
class InspectorTest {
    private static final Map<String, String> INDEX_FUNCTIONS =
            Map.of("btree", "pgstatindex", "gin", "pgstatginindex", "hash", "pgstathashindex", "gist", "pgstattuple");

    @ParameterizedTest
    @MethodSource("io.coldvac.testing.Postgres#tested")
    void givesTheFiguresOfPgstattuple(Postgres postgres) {
        try (TestCluster cluster = Specimen.of(postgres).cluster()) {
            cluster.start()
                    .sql(
                            "vacuum with_btree; create table nothing (); create table narrow (); insert into narrow select from generate_series(1, 700);");
            InspectResult result = inspect(
                    cluster.stop(),
                    Stream.concat(Specimen.TABLES.stream(), Stream.of("nothing", "narrow", "pg_class"))
                            .toList());

            assertThat(result.failures()).isEmpty();
            assertThat(result.relations()).hasSizeGreaterThan(Specimen.TABLES.size());
            try (SqlSession session = cluster.start().session()) {
                result.relations().forEach(table -> compare(table, session));
                for (InspectResult.DatabaseFigures database : result.databases()) {
                    assertThat(session.sql(
                                    "select age(datfrozenxid), mxid_age(datminmxid) from pg_database where datname = '%s'"
                                            .formatted(database.name())))
                            .isEqualTo(database.xidAge() + "|" + database.multiXactAge());
                }
            }
        }
    }

    private static void compare(TableFigures table, SqlSession session) {
        Stream<Number> figures = Stream.of(
                table.tableLen(),
                table.tupleCount(),
                table.tupleLen(),
                table.tuplePercent(),
                table.deadTupleCount(),
                table.deadTupleLen(),
                table.deadTuplePercent(),
                table.freeSpace(),
                table.freePercent(),
                table.allVisiblePages(),
                table.allFrozenPages());
        assertThat(figures.mapToDouble(Number::doubleValue).toArray())
                .as(table.name())
                .containsExactly(numbers(session.sql(
                        "select * from pgstattuple('%s'), pg_visibility_map_summary('%1$s')".formatted(table.name()))));
        assertThat(session.sql(
                        "select age(relfrozenxid), mxid_age(relminmxid) from pg_class where oid = " + table.oid()))
                .isEqualTo(table.xidAge() + "|" + table.multiXactAge());
        for (TableFigures.IndexFigures index : table.indexes()) {
            assertThat(session.sql("select pg_relation_size('%s')".formatted(index.name())))
                    .isEqualTo(String.valueOf(index.figures().get("index_size")));
            String function = INDEX_FUNCTIONS.get(index.method());
            String columns = function == null
                    ? ""
                    : session.sql(
                            "select key, value from %s('%s'::regclass) f, json_each_text(to_json(f)) where value <> 'NaN' and key !~ '^table_len|(tuple|^free)_percent'"
                                    .formatted(function, index.name()));
            columns.lines()
                    .map(line -> line.split("\\|", -1))
                    .forEach(column -> assertThat(index.figures())
                            .as(index.name())
                            .hasEntrySatisfying(
                                    column[0],
                                    ours -> assertThat(ours.doubleValue())
                                            .as(index.name() + " " + column[0])
                                            .isCloseTo(Double.parseDouble(column[1]), within(0.011))));
        }
    }

    private static double[] numbers(String row) {
        return Arrays.stream(row.split("\\|", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    @Test
    void saysWhatHoldsTheHorizonBack() {
        try (TestCluster cluster = TestCluster.create(Postgres.newest(), true, "wal_level = logical")
                .start()) {
            cluster.sql("""
                    create table t (i int) with (user_catalog_table = true);
                    insert into t select generate_series(1, 100);
                    delete from t where i <= 10;
                    select from pg_create_logical_replication_slot('reader', 'pgoutput');
                    delete from t where i <= 40;
                    """);

            InspectResult result = inspect(cluster.stop(), List.of("t"));

            assertThat(result.horizon().xidAge()).isZero();
            assertThat(result.horizon().catalogXidAge()).isPositive();
            assertThat(result.horizon().heldBackBy()).singleElement().asString().contains("reader");
            assertThat(result.relations())
                    .extracting(TableFigures::deadTupleCount, TableFigures::deadTuplesHeldBack)
                    .containsExactly(tuple(40L, 30L));
            assertThat(InspectReport.render(result))
                    .contains(
                            "table public.t in database postgres",
                            "dead: 40 tuples",
                            "30 not yet removable",
                            "held back by");
        }
    }

    @Test
    void measuresTheOtherTablesIfOneIsDamaged() {
        Specimen specimen = Specimen.of(Postgres.newest());
        SimulatedStorage storage = specimen.storage();
        storage.editPage(specimen.file("churned"), 2, page -> page.setLower(3));

        InspectResult result = new Inspector(storage)
                .run(
                        new CheckRequest(
                                SimulatedStorage.LOCATION,
                                "postgres",
                                List.of("churned", "settled"),
                                ScanOptions.DEFAULT),
                        new WorkControl(),
                        new CheckProgress());

        assertThat(result.relations()).extracting(TableFigures::name).containsExactly("public.settled");
        assertThat(result.failures())
                .extracting(ColdvacException::file, ColdvacException::block)
                .containsExactly(tuple(specimen.file("churned"), 2L));
    }

    @Test
    void aSampleEstimatesWhatAFullScanCounts() {
        SimulatedStorage storage = Specimen.of(Postgres.newest()).storage();
        Cluster cluster = Admission.open(storage, SimulatedStorage.LOCATION);
        Table table =
                cluster.select("postgres", List.of("with_gin"), false).tables().getFirst();
        WorkControl control = new WorkControl();
        try (PageStore store = PageStore.readOnly(storage, cluster.control(), ScanOptions.DEFAULT, control)) {
            DeadTupleSampler.Estimate sampled = DeadTupleSampler.estimate(store, cluster, table, 30);
            DeadTupleSampler.Estimate exact = DeadTupleSampler.estimate(store, cluster, table, 30_000);

            long live = IntStream.rangeClosed(1, 18_500)
                    .filter(id -> (id < 3000 || id > 17_000) && id % 9 != 0 && (id < 18_050 || id > 18_450))
                    .count();
            assertThat(exact)
                    .extracting("sampledPages", "liveTuples", "deadTuples")
                    .containsExactly(exact.pages(), live, 18_500 - live);
            assertThat(sampled.sampledPages()).isEqualTo(30);
            assertThat(sampled.deadTuples()).isCloseTo(exact.deadTuples(), withinPercentage(10));
        }
    }

    private static InspectResult inspect(TestCluster cluster, List<String> tables) {
        CheckRequest request =
                new CheckRequest(ClusterLocation.of(cluster.dataDirectory()), "postgres", tables, ScanOptions.DEFAULT);
        return new Inspector(new FileStorage()).run(request, new WorkControl(), new CheckProgress());
    }
}
