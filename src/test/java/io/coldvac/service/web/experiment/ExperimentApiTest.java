package io.coldvac.service.web.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.FileTrees;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ExperimentApiTest {
    private static final String PATH = "/api/v1/experiments";

    private static TestCluster cluster;
    private static ApiClient api;
    private static String image;

    @BeforeAll
    static void attach() {
        cluster = TestCluster.create(Postgres.newest()).start();
        cluster.sql("""
                create tablespace far location '%s';
                create table t (id int, note text);
                create index on t (id) tablespace far;
                insert into t select generate_series(1, 30000);
                delete from t where id %% 3 = 0;
                create table other as select generate_series(1, 1000);
                """.formatted(cluster.newDirectory("far")));
        cluster.stop();
        api = TestService.shared().api();
        image = api.attach(cluster.dataDirectory());
    }

    @AfterAll
    static void detach() {
        api.delete("/api/v1/images/" + image);
        cluster.close();
    }

    @Test
    void everyCellRunsOnTheSameBytesAndTheImageStaysAsItWas() throws IOException {
        SortedMap<String, String> before = FileTrees.fingerprint(cluster.directory());

        JsonNode experiment = start("?wait=true", """
                "repeats": 2, "options": {"parallel": 1}, "grid": {"tid_store": ["bitmap", "RADIX"], "batchLookup": ["on", false]}""").expect(200).json();

        assertThat(experiment.get("state").asString()).as(experiment::toString).isEqualTo("succeeded");
        assertThat(experiment
                        .get("cells")
                        .valueStream()
                        .map(cell -> cell.get("options").toString().replace("\"", "")))
                .containsExactly(
                        "{tidStore:bitmap,batchLookup:true}",
                        "{tidStore:bitmap,batchLookup:false}",
                        "{tidStore:radix,batchLookup:true}",
                        "{tidStore:radix,batchLookup:false}");
        String csv = api.get(PATH + "/" + experiment.get("id").asString() + "/csv")
                .expect(200)
                .text();
        List<CSVRecord> runs = CSVParser.parse(
                        csv, CSVFormat.RFC4180.builder().setHeader().get())
                .getRecords();
        assertThat(runs).hasSize(8).allSatisfy(run -> {
            assertThat(run.get("tuples_removed")).isEqualTo("10000");
            assertThat(run.get("pages_changed")).isEqualTo(runs.getFirst().get("pages_changed"));
            assertThat(Double.parseDouble(run.get("vacuuming_indexes_ms"))).isPositive();
            assertThat(Long.parseLong(run.get("wal_bytes"))).isPositive();
        });
        assertThat(runs.getLast().get("max_dead_tuple_bytes"))
                .isNotEqualTo(runs.getFirst().get("max_dead_tuple_bytes"));
        assertThat(FileTrees.fingerprint(cluster.directory())).isEqualTo(before);
        assertThat(api.get(PATH).json().findValuesAsString("id"))
                .contains(experiment.get("id").asString());
    }

    @Test
    void addedLatencyIsPaidForEachSynchronousRead() {
        JsonNode run = start("?wait=true", """
                "repeats": 1, "grid": {"ioLatency": "1ms"}, "options": {"parallel": 0, "ioConcurrency": 0, "ioCombineLimit": 1}""").json().at("/cells/0/median");

        assertThat(run.at("/io/reads").asLong()).isGreaterThan(130);
        assertThat(run.get("totalMillis").asDouble())
                .isGreaterThan(run.at("/io/reads").asDouble());
    }

    @Test
    void anExperimentIsNotRetunedAndKeepsItsFinishedRunsWhenCancelled() {
        String id = start("", "\"repeats\": 1, \"grid\": {\"maxBytesPerSecond\": [0, \"8kB\"]}")
                .expect(202)
                .json()
                .get("id")
                .asString();
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .until(() -> api.job(id).at("/progress/percent").asDouble() > 66);
        api.get(PATH + "/" + id + "/csv").problem(409, "job_not_ended");
        assertThat(api.patch("/api/v1/jobs/" + id, "{'options': {'maxBytesPerSecond': null}}")
                        .problem(400, "invalid_option"))
                .contains("experiment cannot change");
        api.patch("/api/v1/jobs/" + id, "{'priority': 1}").expect(200);

        api.post("/api/v1/jobs/" + id + "/cancel?wait=true", "").expect(200);

        JsonNode experiment = api.get(PATH + "/" + id).json();
        assertThat(experiment.get("state").asString()).as(experiment::toString).isEqualTo("cancelled");
        assertThat(experiment.get("cells")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "grid": {"tidStor": ["radix"]}               | unknown_option | Did you mean tidStore?
            "grid": {"tidStore": ["hash"]}               | invalid_option | bitmap or radix
            "grid": {"parallel": []}                     | invalid_option | one or more values
            "grid": {"dryRun": true, "dry_run": false}   | invalid_option | twice
            "grid": {"dryRun": true, "dryRun": false}    | invalid_request | dryRun
            "grid": {"dryRun": "on,off"}                 | invalid_option | dryRun must be
            "grid": {"dryRun": [["on", "off"]]}          | invalid_option | dryRun must be
            "grid": {}, "options": {"dryRun": ["on", "off"]}       | invalid_option | dryRun must be
            "grid": {"parallel": [0], "PARALLEL_WORKERS": [1]}     | invalid_option | twice
            "grid": {"dry_run": false}, "options": {"dryRun": true} | invalid_option | dryRun is given twice
            "grid": {"full": [false, true]}              | invalid_option | cannot take full
            "grid": {}, "options": {"full": true}        | invalid_option | cannot take full
            "grid": {}, "repeats": 26                    | invalid_option | from 1 to 25
            "grid": {"parallel": [0,1,2,3,4,5,6], "chunkBlocks": [0,1,2,3,4,5,6], "ioConcurrency": [0,1,2,3,4,5,6]} | invalid_option | more than 256 cells
            """)
    void aBadGridIsRefusedAtOnce(String fields, String code, String message) {
        assertThat(start("", fields).problem(400, code)).contains(message);
    }

    private static ApiClient.Reply start(String query, String fields) {
        return api.post(
                PATH + query,
                "{\"image\": \"%s\", \"database\": \"postgres\", \"table\": \"t\", %s}".formatted(image, fields));
    }
}
