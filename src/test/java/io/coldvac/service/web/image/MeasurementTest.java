package io.coldvac.service.web.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.job.store.JobStore;
import io.coldvac.service.job.store.Measurements;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MeasurementTest {
    private static final String IMAGE = "/api/v1/images/sample";

    @AutoClose
    private final TestService service = TestService.start();

    private final ApiClient api = service.api();

    @Test
    void theLastOneOutlivesOtherJobsAndKnowsWhenItIsOutdated() {
        assertThat(measurement().isNull()).isTrue();
        String whole = run("'type': 'inspect'");
        run("'type': 'inspect', 'database': 'shop'");
        String dryRun = run("'database': 'shop', 'tables': 'orders', 'options': {'dry_run': 'on'}");
        assertThat(measurement().get("jobId").asString()).isEqualTo(whole);
        assertThat(measurement().get("measuredAt")).isEqualTo(api.job(whole).get("finishedAt"));
        assertThat(measurement().get("outdated").asBoolean()).isFalse();

        String vacuum = run("'database': 'shop', 'tables': 'orders', 'options': {'dryRun': false}");
        assertThat(api.get("/api/v1/jobs?dryRun=true").json().findValuesAsString("id"))
                .containsExactly(dryRun);
        assertThat(api.get("/api/v1/jobs?type=vacuum&dryRun=false").json().findValuesAsString("id"))
                .containsExactly(vacuum);

        service.bean(JobStore.class)
                .purge(Duration.ofDays(-1), 1, service.bean(Measurements.class).jobIds());
        assertThat(api.get("/api/v1/jobs").json().findValuesAsString("id")).containsExactly(whole);
        assertThat(measurement().get("outdated").asBoolean()).isTrue();

        byte[] archive = api.get(IMAGE + "/archive").expect(200).bytes();
        api.send("PUT", IMAGE + "?replace=true", BodyPublishers.ofByteArray(archive))
                .expect(201);
        assertThat(measurement().isNull()).isTrue();
    }

    private JsonNode measurement() {
        return api.get(IMAGE).expect(200).json().get("measurement");
    }

    private String run(String fields) {
        return api.awaitSuccess(api.submit("{'image': 'sample', " + fields + "}"))
                .get("id")
                .asString();
    }
}
