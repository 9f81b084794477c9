package io.coldvac;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.cli.Cli;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Command;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Opens what each release has stored. {@code scripts/make-stored-data} makes the archives, and says what they hold. */
@ParameterizedClass
@MethodSource("archives")
class ReleasedDataTest {
    private static final String MADE_IN = "/tmp/coldvac-stored-data";

    @Parameter
    Path archive;

    @AutoClose
    private final Scratch scratch = Scratch.create();

    static List<Path> archives() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/released"))) {
            return files.sorted().toList();
        }
    }

    @BeforeEach
    void unpack() {
        Command.of("tar", "-I", Tools.program("zstd"), "-C", scratch.path(), "-xpf", archive)
                .output();
    }

    @Test
    void aJobThatCrashedWithWalIsRecovered() {
        recovers("crashed-wal");
    }

    @Test
    void aJobThatCrashedWithTheJournalIsRecovered() {
        recovers("crashed-journal");
    }

    @Test
    void aVacuumedSliceIsApplied() {
        try (TestCluster origin = cluster("attached")) {
            coldvac("apply", origin.dataDirectory(), "--slice", scratch.resolve("slice"));

            Engine.verify(origin, "postgres");
            assertThat(origin.start().sql("select count(*), sum(id) from orders"))
                    .isEqualTo("750|375000");
            assertThat(origin.sql("select reltuples, relallfrozen = relpages from pg_class where relname = 'orders'"))
                    .isEqualTo("750|t");
        }
    }

    @Test
    void aHomeKeepsItsImagesJobsAndPolicy() throws IOException {
        Path home = scratch.resolve("home");
        Path record = home.resolve("images/attached/image.json");
        Files.writeString(record, Files.readString(record).replace(MADE_IN, "" + scratch.path()));

        try (TestService service = TestService.start("coldvac.home=" + home, "coldvac.sample=false")) {
            ApiClient api = service.api();
            JsonNode jobs = api.get("/api/v1/jobs").expect(200).json().get("jobs");
            List<String> ids = jobs.valueStream()
                    .map(job -> job.get("id").asString())
                    .toList()
                    .reversed();
            assertThat(ids).hasSize(4);
            keepsEndedJobs(api, ids.get(0), ids.get(1));
            runsWaitingJobs(api, ids.get(2), ids.get(3));

            JsonNode policy =
                    api.get("/api/v1/images/uploaded/policy").expect(200).json().get("policy");
            assertThat(policy.get("schedule").asString()).isEqualTo("30 2 * * *");
            assertThat(policy.get("vacuumScaleFactor").asDouble()).isEqualTo(0.1);
            assertThat(policy.get("enabled").asBoolean()).isFalse();
            api.get("/api/v1/images/uploaded/archive").expect(200);
            assertThat(removed(api.awaitSuccess(api.submit(orders("attached")))))
                    .isEqualTo(250);
        }
    }

    private static void keepsEndedJobs(ApiClient api, String succeeded, String failed) {
        assertThat(removed(api.awaitSuccess(succeeded))).isEqualTo(250);
        assertThat(api.get("/api/v1/jobs/" + succeeded + "/report").expect(200).text())
                .contains("public.orders");
        JsonNode repeat = api.post("/api/v1/jobs", orders("uploaded"), "Idempotency-Key", "first")
                .json();
        assertThat(repeat.path("id").asString()).as("%s", repeat).isEqualTo(succeeded);
        assertThat(api.job(failed).at("/error/code").asString()).isEqualTo("table_not_found");
    }

    private static void runsWaitingJobs(ApiClient api, String throttled, String queued) {
        api.patch("/api/v1/jobs/" + throttled, Map.of("options", Map.of("maxBytesPerSecond", "1GB")))
                .expect(200);
        api.awaitSuccess(throttled);
        JsonNode job = api.awaitSuccess(queued);
        assertThat(job.at("/options/freeze").asBoolean()).isTrue();
        assertThat(removed(job)).isEqualTo(1500);
    }

    private static Map<String, Object> orders(String image) {
        return Map.of("image", image, "database", "postgres", "tables", List.of("orders"));
    }

    private static long removed(JsonNode job) {
        return job.at("/result/relations/0/tuplesRemoved").asLong();
    }

    /** The table's file has lost the job's writes, so a page that is pruned afterwards came from the log. */
    private void recovers(String name) {
        try (TestCluster cluster = cluster(name)) {
            coldvac("recover", cluster.dataDirectory());

            assertThat(cluster.dataDirectory().resolve("coldvac_work")).doesNotExist();
            Engine.verify(cluster, "postgres");
            cluster.start().sql("create extension pageinspect");
            assertThat(cluster.sql(
                            "select count(*) from heap_page_items(get_raw_page('events', 0)) where lp_flags = 0"))
                    .isEqualTo("3");
            assertThat(cluster.sql("select count(*), sum(id) from events")).isEqualTo("4500|13500000");
        }
    }

    private TestCluster cluster(String name) {
        return TestCluster.copyOf(Postgres.version(18), scratch.resolve(name)).configure("listen_addresses = ''");
    }

    private static void coldvac(Object... words) {
        assertThat(Cli.run(Stream.of(words).map(String::valueOf).toArray(String[]::new)))
                .isZero();
    }
}
