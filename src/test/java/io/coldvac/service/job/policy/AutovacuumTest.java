package io.coldvac.service.job.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.coldvac.service.image.ImageRegistry;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class AutovacuumTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static TestCluster template;

    private final TestService service = TestService.shared();
    private final ApiClient api = service.api();
    private final TestCluster cluster = template.copy();
    private String image;

    @BeforeAll
    static void build() {
        template = TestCluster.create(Postgres.newest()).start();
        template.sql("""
                create table old with (autovacuum_freeze_max_age = 100000, autovacuum_enabled = off) as select 1 as id;
                create table at_threshold as select generate_series(1, 1000) id;
                create table over_threshold as table at_threshold;
                create table far_over as table at_threshold;
                create table opted_out with (autovacuum_enabled = off) as table at_threshold;
                create table eager with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5) as table at_threshold;
                create table large as select generate_series(1, 100000) id;
                analyze;
                delete from at_threshold where id <= 250;
                delete from over_threshold where id <= 251;
                delete from far_over where id <= 900;
                delete from opted_out;
                delete from eager where id <= 10;
                delete from large where id % 10 = 0;
                """);
        template.stop().setNextXid(150_000).start().stop();
    }

    @AfterAll
    static void dropTemplate() {
        template.close();
    }

    @AfterEach
    void detach() {
        if (image != null) {
            api.delete(policy());
            await().atMost(PATIENCE)
                    .until(() -> api.delete("/api/v1/images/" + image).status() == 204);
        }
        cluster.close();
    }

    @Test
    void thePlanRefusesAMisspeltParameter() {
        image = api.attach(cluster.dataDirectory());

        assertThat(api.get(policy() + "/plan?databse=postgres")
                        .expect(400)
                        .json()
                        .toString())
                .contains("unknown_field", "databse", "This route takes database.");
    }

    @Test
    void thePlanFollowsPostgresThresholdsMostUrgentFirstAndWritesNothing() {
        image = api.attach(cluster.dataDirectory());
        SortedMap<String, String> before = cluster.fingerprint();

        assertThat(reasons())
                .containsExactly(
                        entry("public.old", "xid_age"),
                        entry("public.far_over", "dead_tuples"),
                        entry("public.eager", "dead_tuples"),
                        entry("public.over_threshold", "dead_tuples"),
                        entry("public.at_threshold", "below_thresholds"),
                        entry("public.large", "below_thresholds"),
                        entry("public.opted_out", "disabled"));
        assertThat(cluster.fingerprint()).isEqualTo(before);
    }

    @Test
    void deadLinePointersThatAJobWouldLeaveDoNotCount() {
        cluster.start().sql("""
                create table uncleaned (id int primary key) with (vacuum_index_cleanup = off);
                create table bypassed (id int primary key) with (autovacuum_vacuum_scale_factor = 0);
                create table cleaned (like uncleaned including all);
                insert into uncleaned select generate_series(1, 1000);
                insert into cleaned table uncleaned;
                insert into bypassed select generate_series(1, 40000);
                delete from uncleaned where id > 100;
                delete from cleaned where id > 100;
                delete from bypassed where id < 200;
                vacuum uncleaned, bypassed;
                vacuum (index_cleanup off) cleaned;
                """);
        image = api.attach(cluster.stop().dataDirectory());

        assertThat(reasons())
                .containsEntry("public.uncleaned", "below_thresholds")
                .containsEntry("public.bypassed", "below_thresholds")
                .containsEntry("public.cleaned", "dead_tuples");
    }

    @Test
    void thePolicyOverridesTheClustersSettingsAndReloptionsOverrideBoth() {
        cluster.configure("autovacuum_vacuum_scale_factor = 0.05");
        image = api.attach(cluster.dataDirectory());
        assertThat(reasons()).containsEntry("public.large", "dead_tuples");

        api.put(policy(), "{\"on_arrival\": \"off\", \"autovacuum_vacuum_scale_factor\": 5, \"sampleBlocks\": 20}")
                .expect(200);

        assertThat(reasons())
                .containsEntry("public.far_over", "below_thresholds")
                .containsEntry("public.eager", "dead_tuples");
        JsonNode sample = decisions()
                .filter(table -> table.get("table").asString().equals("public.large"))
                .findFirst()
                .orElseThrow()
                .get("sample");
        assertThat(sample.get("sampledPages").asInt()).isEqualTo(20);
        assertThat(sample.get("deadTuples").asLong()).isBetween(9000L, 11_000L);
        assertThat(jobs()).isEmpty();
    }

    @Test
    void aNewImageIsVacuumedOnArrivalAndThenNeedsNothing() {
        api.put("/api/v1/policy", "{\"options\": {\"parallel\": 0}}").expect(200);
        try {
            image = api.attach(cluster.dataDirectory());
        } finally {
            api.delete("/api/v1/policy").expect(204);
        }

        JsonNode job =
                api.awaitSuccess(api.get(policy()).json().get("lastJobId").asString());

        assertThat(job.get("startedBy").asString()).isEqualTo("autovacuum");
        assertThat(job.at("/result/relations")
                        .valueStream()
                        .map(table -> table.get("name").asString())
                        .filter(name -> name.startsWith("public.")))
                .containsExactly("public.old", "public.far_over", "public.eager", "public.over_threshold");
        SortedMap<String, String> vacuumed = cluster.fingerprint();
        JsonNode again = api.post(policy() + "/run?wait=true", "").expect(200).json();
        assertThat(again.get("state").asString()).isEqualTo("succeeded");
        assertThat(again.at("/result/chosen")).isEmpty();
        assertThat(cluster.fingerprint()).isEqualTo(vacuumed);
        assertThat(cluster.start().sql("select age(relfrozenxid) < 10 from pg_class where relname = 'old'"))
                .isEqualTo("t");
    }

    @Test
    void aScheduleKeepsRunning() {
        image = api.attach(cluster.dataDirectory());

        api.put(policy(), "{\"schedule\": \"1s\", \"onArrival\": false, \"options\": {\"dryRun\": true}}")
                .expect(200);

        await().atMost(PATIENCE)
                .until(() -> jobs().findValuesAsString("state").stream()
                                .filter("succeeded"::equals)
                                .count()
                        >= 2);
    }

    @Test
    void replicasThatSeeTheSameTurnStartOneJob() {
        image = api.attach(cluster.dataDirectory());
        String id = service.bean(ImageRegistry.class).get(image).id();
        ImagePolicy due =
                new ImagePolicy(image, id, Policy.DEFAULT, UUID.randomUUID().toString(), Instant.now(), null, null);
        Launcher launcher = service.bean(Launcher.class);

        IntStream.range(0, 8).parallel().forEach(_ -> launcher.launch(due));
        api.awaitSuccess(jobs().get(0).get("id").asString());
        launcher.launch(due);

        assertThat(jobs()).hasSize(1);
    }

    @Test
    void twoReplicasOnPostgresRunADueTurnOnce() {
        try (TestCluster store = TestCluster.create(Postgres.newest())) {
            String url = "spring.datasource.url=" + store.listenOnLoopback();
            store.start();
            try (TestService first = TestService.start(url);
                    TestService second =
                            TestService.start(url, "coldvac.home=" + first.home(), "coldvac.jobs.replica=second")) {
                String name = first.api().attach(cluster.dataDirectory());
                String route = "/api/v1/images/" + name + "/policy";
                first.api().put(route, "{\"onArrival\": false}").expect(200);

                first.bean(PolicyStore.class)
                        .makeDue(first.bean(ImageRegistry.class).get(name).id(), Instant.now());

                JsonNode policy = await().atMost(PATIENCE)
                        .until(() -> second.api().get(route).json(), seen -> seen.hasNonNull("lastJobId"));
                second.api().awaitSuccess(policy.get("lastJobId").asString());
                assertThat(policy.get("nextRunAt").isNull()).isTrue();
                assertThat(first.api().get("/api/v1/jobs").json().get("jobs")).hasSize(1);
            }
        }
    }

    @Test
    void aRunningServerIsLeftAloneAndThePolicySaysWhy() {
        image = api.attach(cluster.start().dataDirectory());

        JsonNode policy = api.put(policy(), "{}").expect(200).json();

        assertThat(policy.get("lastRefusal").asString()).contains("running");
        assertThat(policy.get("nextRunAt").isNull()).isTrue();
        assertThat(jobs()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            90min        | 2030-01-01T13:30:00Z
            30 2 * * *   | 2030-01-02T02:30:00Z
            0  0 * * SUN | 2030-01-06T00:00:00Z
            Daily        | 2030-01-02T00:00:00Z
            """)
    void schedulesAreIntervalsOrCron(String schedule, Instant next) {
        assertThat(new Policy(Map.of("schedule", schedule)).nextDue(Instant.parse("2030-01-01T12:00:00Z")))
                .isEqualTo(next);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"schedul": "1h"}              | Did you mean schedule?
            {"schedule": "0 0 30 2 *"}     | a cron expression that comes due
            {"freeze": true}               | put it inside
            {"options": {"freez": true}}   | Did you mean freeze?
            []                             | a JSON object
            """)
    void aBadPolicyIsRefused(String body, String message) {
        assertThat(api.put("/api/v1/policy", body).expect(400).text()).contains(message);
    }

    private String policy() {
        return "/api/v1/images/" + image + "/policy";
    }

    private JsonNode jobs() {
        return api.get("/api/v1/jobs?image=" + image).json().get("jobs");
    }

    private Stream<JsonNode> decisions() {
        return api.get(policy() + "/plan?database=postgres")
                .expect(200)
                .json()
                .get("tables")
                .valueStream();
    }

    private Map<String, String> reasons() {
        Map<String, String> reasons = new LinkedHashMap<>();
        decisions()
                .filter(table -> table.get("table").asString().startsWith("public."))
                .forEach(table -> reasons.put(
                        table.get("table").asString(), table.get("reason").asString()));
        return reasons;
    }
}
