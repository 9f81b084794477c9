package io.coldvac.service.web.job;

import static io.coldvac.service.web.job.Bloat.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.TestCluster;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

/** What a script and a monitor see of jobs. */
class ScriptingTest {
    private static final String JOBS = "/api/v1/jobs";

    @AutoClose
    private static final TestCluster CLUSTER = Bloat.copy();

    private final ApiClient api = TestService.shared().api();
    private final String image = api.attach(CLUSTER.dataDirectory());

    @BeforeAll
    static void addSchemas() {
        CLUSTER.start().sql("""
                create schema sales; create table sales.orders (note text);
                create schema "Odd One"; create table "Odd One".t (id int)""");
        CLUSTER.stop();
    }

    @AfterEach
    void detach() {
        api.delete("/api/v1/images/" + image);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aFailedJobIsAnErrorOnlyOnRequestAndItsReasonIsLogged(CapturedOutput log) {
        ApiClient.Reply failed = api.post(JOBS + "?fail=true", job(image, "missing"));

        String detail = failed.problem(404, "table_not_found");
        JsonNode job =
                api.get(failed.header("Location") + "?wait=true").expect(200).json();
        assertThat(job.at("/error/detail").asString()).isEqualTo(detail);
        await().atMost(ApiClient.PATIENCE)
                .until(() -> log.getAll().contains(image + ") failed with table_not_found: " + detail));
        assertThat(api.post(JOBS + "?wait=true&fail=true", job(image, "t0"))
                        .expect(200)
                        .text())
                .contains("succeeded");
    }

    @Test
    void anUnfinishedOrCancelledJobIsNoSuccess() {
        ApiClient.Reply late = api.post(JOBS + "?wait=10ms&fail", Bloat.slowJob(image));

        late.problem(409, "job_not_ended");
        api.post(late.header("Location") + "/cancel?wait", "").expect(200);
        api.get(late.header("Location") + "/report?fail").problem(409, "cancelled");
        api.post(JOBS + "?fail=perhaps", job(image, "t0")).problem(400, "invalid_request");
    }

    @Test
    void schemasSelectTablesWithTheirToast() {
        assertThat(vacuumed("schemas", List.of("SALES", "\"Odd One\"")))
                .hasSize(3)
                .contains("sales.orders");
        assertThat(vacuumed("exclude_schemas", List.of("public", "pg_catalog", "information_schema", "\"Odd One\"")))
                .hasSize(2)
                .contains("sales.orders");
        assertThat(api.post(JOBS + "?fail", Map.of("image", image, "excludeSchemas", "sale"))
                        .problem(404, "not_found"))
                .contains("Did you mean sales");
        api.post(JOBS, Map.of("image", image, "schemas", "sales", "type", "verify"))
                .problem(400, "invalid_request");
    }

    private List<String> vacuumed(String field, List<String> schemas) {
        JsonNode job = api.post(JOBS + "?fail", Map.of("image", image, "database", "postgres", field, schemas))
                .expect(200)
                .json();
        return job.at("/result/relations")
                .valueStream()
                .map(table -> table.get("name").asString())
                .toList();
    }

    @Test
    void anImageHasItsSeriesFromItsArrivalToItsDeletion() {
        String lastVacuum = "coldvac_image_last_success_timestamp_seconds{image=\"%s\",type=\"vacuum\"}";
        String failures = "coldvac_jobs_failed_total{image=\"%s\",type=\"vacuum\"}";
        String fenced = "coldvac_image_fenced{image=\"%s\"}";
        api.post(JOBS + "?fail", job(image, "t1", "options", Map.of("dryRun", true)))
                .expect(200);
        assertThat(List.of(lastVacuum, failures, fenced, "coldvac_vacuum_tables_total{image=\"%s\"}"))
                .allSatisfy(series -> assertThat(scrape(series)).isZero());

        String id = api.submit(Bloat.slowJob(image));
        api.awaitWork(id);
        assertThat(scrape(fenced)).isOne();
        Bloat.unthrottle(api, id);
        Instant finished = Instant.parse(api.awaitSuccess(id).get("finishedAt").asString());
        api.awaitEnd(api.submit(job(image, "missing")));

        assertThat(scrape(fenced)).isZero();
        assertThat(scrape(lastVacuum)).isEqualTo(finished.toEpochMilli() / 1000.0);
        await().atMost(ApiClient.PATIENCE).until(() -> scrape(failures) == 1);
        api.delete("/api/v1/images/" + image).expect(204);
        assertThat(api.get("/actuator/prometheus").expect(200).text()).doesNotContain(image);
    }

    private double scrape(String series) {
        String prefix = series.formatted(image);
        return api.get("/actuator/prometheus")
                .text()
                .lines()
                .filter(line -> line.startsWith(prefix))
                .mapToDouble(line -> Double.parseDouble(line.substring(prefix.length())))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void everyRouteRefusesAnUnknownParameter() {
        api.get("/v3/api-docs").json().get("paths").forEachEntry((path, operations) -> {
            for (String method : operations.propertyNames()) {
                String route = path.replaceAll("\\{\\w+}", "none") + "?wiat=1";
                assertThat(api.send(method.toUpperCase(Locale.ROOT), route, BodyPublishers.noBody())
                                .problem(400, "unknown_field"))
                        .contains("wiat");
            }
        });
        api.get(JOBS + "?Started_By=manual").expect(200);
    }
}
