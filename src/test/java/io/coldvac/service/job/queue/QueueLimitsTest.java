package io.coldvac.service.job.queue;

import static io.coldvac.service.web.job.Bloat.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.TestCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A service with one thread, a short queue and a short memory. */
class QueueLimitsTest {
    @AutoClose
    private final TestCluster one = Bloat.copy();

    @AutoClose
    private final TestCluster other = Bloat.copy();

    @Test
    void theQueueIsBoundedOrderedAcrossImagesAndForgetsOldJobs() {
        try (TestService service = TestService.start(
                "coldvac.jobs.threads=1", "coldvac.jobs.max-queued=3", "coldvac.jobs.max-retained=3")) {
            ApiClient api = service.api();
            String first = api.attach(one.dataDirectory());
            String second = api.attach(other.dataDirectory());
            String running = api.submit(Bloat.slowJob(first));
            api.awaitWork(running);
            String low = api.submit(job(second, "t0", "priority", 1));
            String middle = api.submit(job(first, "t0", "priority", 2));
            String high = api.submit(job(second, "t1", "priority", 3));

            ApiClient.Reply refused = api.post("/api/v1/jobs", job(first, "t1"));
            assertThat(refused.problem(429, "queue_full")).contains("coldvac.jobs.max-queued");
            assertThat(refused.header("Retry-After")).matches("\\d+");

            Bloat.unthrottle(api, running);
            assertThat(Stream.of(high, middle, low)
                            .map(id -> Instant.parse(
                                    api.awaitSuccess(id).get("startedAt").asString())))
                    .isSorted();
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> api.get("/api/v1/jobs/" + running).status() == 404);
            api.get("/api/v1/jobs/" + low + "/report").expect(200);
        }
    }
}
