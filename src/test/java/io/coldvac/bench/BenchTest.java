package io.coldvac.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.coldvac.testing.Command;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;

/** Runs the benchmark at a size where its figures mean nothing, to show that it works. */
class BenchTest {
    @Test
    void comparesWithPostgresDrawsAChartAndLeavesNothing() throws Exception {
        try (Scratch scratch = Scratch.create()) {
            BenchSettings settings = new BenchSettings(
                    Postgres.newest().binDirectory(), scratch.path(), 0.001, 1, false, List.of("scan-1-*"), Map.of());
            Figures figures;
            try (Bench bench = new Bench(settings, _ -> {})) {
                assertThat(bench.describe()).contains("PostgreSQL " + Postgres.NEWEST, "median of 1");
                figures = bench.run(Suite.COMPARE);
            }

            assertThat(figures.toMarkdown()).containsPattern("\\| scan-1-index \\| 20,000 \\|.* s \\| [\\d.]+x \\|");
            byte[] svg = SvgChart.render(List.of(figures)).getBytes(StandardCharsets.UTF_8);
            assertThat(DocumentBuilderFactory.newDefaultInstance()
                            .newDocumentBuilder()
                            .parse(new ByteArrayInputStream(svg))
                            .getDocumentElement()
                            .getTextContent())
                    .contains("scan-1-index");
            assertThat(scratch.path()).isEmptyDirectory();
        }
    }

    @Test
    void timesWholeCommandsAndCountsTheirWal() throws IOException {
        try (Scratch scratch = Scratch.create()) {
            BenchSettings settings = new BenchSettings(
                    Postgres.newest().binDirectory(),
                    scratch.path(),
                    0.001,
                    1,
                    false,
                    List.of("import-no-*"),
                    Map.of("wal", "none"));
            try (Bench bench = new Bench(settings, _ -> {})) {
                assertThat(bench.run(Suite.COMMAND).toMarkdown())
                        .containsPattern(
                                "import-no-checksums . 10,000 .* s .* s . [\\d.]+x . (?!0.0)[\\d.]+ MB . 0.0 MB");
            }
        }
    }

    @Test
    void theCommandWorkloadsBuildLoggedTablesOfAboutTheStatedRows() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            for (Workload workload : CommandSuite.WORKLOADS) {
                Command psql = cluster.command("psql").with("-XqAt", "-v", "ON_ERROR_STOP=1", "-v", "rows=10000");
                workload.variables().forEach((name, value) -> psql.with("-v", name + "=" + value));
                String rows = psql.input("drop schema public cascade; create schema public;\n" + workload.sql() + """
                                analyze;
                                select coalesce(sum(reltuples), 0)::int from pg_class
                                    where relkind = 'r' and relpersistence = 'p' and relnamespace = 'public'::regnamespace;
                                """)
                        .output();

                assertThat(Integer.parseInt(rows))
                        .as(workload.name())
                        .isCloseTo(workload.rows() == 0 ? 0 : 10000, within(1000));
            }
        }
    }

    @Test
    void everyWorkloadBuildsAndHasTheDeadShareThatItsScriptStates() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            for (Workload workload : Workload.STANDARD) {
                Command psql = cluster.command("psql").with("-XqAt", "-v", "ON_ERROR_STOP=1", "-v", "rows=10000");
                workload.variables().forEach((name, value) -> psql.with("-v", name + "=" + value));
                String live = psql.input("begin;\n" + workload.sql() + "select count(*) from t; rollback;")
                        .output();

                assertThat(Integer.parseInt(live)).as(workload.name()).isBetween(6000, 8000);
            }
        }
    }
}
