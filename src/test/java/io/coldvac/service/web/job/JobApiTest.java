package io.coldvac.service.web.job;

import static io.coldvac.service.web.job.Bloat.job;
import static io.coldvac.service.web.job.Bloat.slowJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.fence.DirectoryLock;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class JobApiTest {
    private static final String JOBS = "/api/v1/jobs";

    private final ApiClient api = TestService.shared().api();

    @AutoClose
    private final TestCluster cluster = Bloat.copy();

    private final String image = api.attach(cluster.dataDirectory());

    @AfterEach
    void detach() {
        for (JsonNode job :
                api.get(JOBS + "?state=queued,running&image=" + image).json().get("jobs")) {
            api.post(JOBS + "/" + job.get("id").asString() + "/cancel?wait=true", "");
        }
        api.delete("/api/v1/images/" + image).expect(204);
    }

    @Test
    void aJobVacuumsItsTableAndReportsIt() {
        ApiClient.Reply accepted = api.post(JOBS, job(image, "t0")).expect(202);
        String id = accepted.json().get("id").asString();
        assertThat(accepted.header("Location")).isEqualTo(JOBS + "/" + id);

        JsonNode job = api.awaitSuccess(id);

        assertThat(job.at("/progress/percent").asDouble()).isEqualTo(100);
        assertThat(job.get("error").isNull()).isTrue();
        JsonNode table = job.at("/result/relations/0");
        assertThat(table.get("name").asString()).isEqualTo("public.t0");
        assertThat(table.get("tuplesRemoved").asInt()).isEqualTo(Bloat.DEAD_ROWS);
        assertThat(table.get("tuplesRemaining").asInt()).isEqualTo(Bloat.LIVE_ROWS);
        assertThat(table.at("/indexes/0/tuplesRemoved").asInt()).isEqualTo(Bloat.DEAD_ROWS);
        assertThat(api.get(JOBS + "/" + id + "/report").expect(200).text()).contains("public.t0", "1000 removed");
        assertThat(api.get("/actuator/prometheus").text())
                .containsPattern("coldvac_jobs_ended_total\\{code=\"none\",image=\"" + image
                        + "\",state=\"succeeded\",type=\"vacuum\"} [1-9]")
                .containsPattern("coldvac_vacuum_pages_total\\{image=\"" + image + "\",kind=\"changed\"} [1-9]")
                .containsPattern("coldvac_io_bytes_total\\{image=\"" + image + "\",kind=\"wal\"} [1-9]")
                .contains("coldvac_jobs{state=\"queued\"}", "coldvac_delay_seconds_total", "phase=\"scanning heap\"");
        assertThat(cluster.start().sql("select count(*) from t0")).isEqualTo("" + Bloat.LIVE_ROWS);
    }

    @Test
    void inspectAndVerifyOnlyRead() {
        SortedMap<String, String> before = cluster.fingerprint();

        JsonNode inspected = api.awaitSuccess(api.submit(job(image, "t0", "type", "inspect")));
        JsonNode verified = api.awaitSuccess(api.submit(job(image, "t0", "type", "VERIFY")));

        assertThat(inspected.at("/result/relations/0/name").asString()).isEqualTo("public.t0");
        assertThat(api.get(JOBS + "/" + inspected.get("id").asString() + "/csv")
                        .expect(200)
                        .text())
                .startsWith("database,name,advice,bytes,")
                .contains(
                        "\"public.t0\"",
                        "," + inspected.at("/result/bloat/0/packedBytes").asLong() + ",");
        api.get(JOBS + "/" + verified.get("id").asString() + "/csv").expect(404);
        assertThat(verified.at("/result/findingCount").asInt()).isZero();
        assertThat(verified.at("/progress/tablesDone").asInt()).isPositive();
        assertThat(cluster.fingerprint()).isEqualTo(before);
    }

    @Test
    void aDamagedTableFailsTheJobByNameAndTheOthersAreFinished() throws IOException {
        String file = cluster.start().sql("select pg_relation_filepath('t1')");
        try (RandomAccessFile heap = new RandomAccessFile(
                cluster.stop().dataDirectory().resolve(file).toFile(), "rw")) {
            heap.seek(3 * 8192 + 5000);
            heap.writeLong(0xDEADBEEFL);
        }

        JsonNode job = api.awaitEnd(api.submit(job(image, "t1", "tables", List.of("t1", "t2"))));

        assertThat(job.get("state").asString()).isEqualTo("failed");
        assertThat(job.at("/error/code").asString()).isEqualTo("checksum_mismatch");
        assertThat(job.at("/error/block").asInt()).isEqualTo(3);
        assertThat(job.at("/error/file").asString()).endsWith(file);
        assertThat(job.at("/result/relations").findValuesAsString("name")).contains("public.t2");
        JsonNode verified = api.awaitEnd(api.submit(job(image, "t1", "type", "verify")));
        assertThat(verified.at("/error/code").asString()).isEqualTo("verification_failed");
        assertThat(verified.at("/result/findings/0/block").asInt()).isEqualTo(3);
    }

    @Test
    void aMisspeltTableFailsTheJobWithASuggestion() {
        JsonNode job =
                api.post(JOBS + "?wait=true", job(image, "bigg")).expect(200).json();

        assertThat(job.at("/error/code").asString()).isEqualTo("table_not_found");
        assertThat(api.get(JOBS + "/" + job.get("id").asString() + "/report").text())
                .contains("ERROR", "bigg", "Did you mean");
    }

    @Test
    void aRunningJobShowsItsProgressAndCanBeRetuned() {
        String id = api.submit(slowJob(image));
        JsonNode row = api.await(
                        id, job -> job.at("/progress/phase").asString("").equals("scanning heap"))
                .at("/progress/tables/0");

        assertThat(row.propertyNames())
                .contains("datid", "datname", "relid", "phase", "heap_blks_total", "heap_blks_scanned")
                .contains("heap_blks_vacuumed", "index_vacuum_count", "max_dead_tuple_bytes", "dead_tuple_bytes")
                .contains("num_dead_item_ids", "indexes_total", "indexes_processed", "delay_time", "mode");
        assertThat(api.get("/actuator/vacuumprogress").json().findValuesAsString("job_id"))
                .contains(id);
        assertThat(api.get("/actuator/vacuumprogress/" + id)
                        .json()
                        .at("/0/started_by")
                        .asString())
                .isEqualTo("manual");
        api.get(JOBS + "/" + id + "/report").problem(409, "job_not_ended");
        api.delete("/api/v1/images/" + image).problem(409, "image_in_use");
        assertThat(api.patch(JOBS + "/" + id, Map.of("freeze", true)).problem(400, "invalid_option"))
                .contains("costDelay");
        api.patch(JOBS + "/" + id, "{}").problem(400, "invalid_request");

        JsonNode retuned = api.patch(JOBS + "/" + id, Map.of("max_bytes_per_second", "1GB", "parallel", 1))
                .expect(200)
                .json();

        assertThat(retuned.at("/options/parallel").asInt()).isEqualTo(1);
        assertThat(api.awaitSuccess(id).at("/result/io/delayMillis").asDouble()).isPositive();
        assertThat(api.get("/actuator/vacuumprogress/" + id).json()).isEmpty();
        api.patch(JOBS + "/" + id, Map.of("parallel", 0)).problem(409, "job_ended");
        api.post(JOBS + "/" + id + "/cancel", "").problem(409, "job_ended");
    }

    @Test
    void aPlainPollOfARunningJobShowsWhatTheStoreHolds() {
        String id = api.submit(slowJob(image));
        api.awaitWork(id);
        api.patch(JOBS + "/" + id, Map.of("parallel", 1, "priority", 7)).expect(200);

        ApiClient.Reply plain = api.get(JOBS + "/" + id).expect(200);
        ApiClient.Reply stored = api.get(JOBS + "/" + id + "?wait=false").expect(200);

        assertThat(plain.json().get("priority").asInt()).isEqualTo(7);
        assertThat(plain.json().at("/progress/tables/0/relname").asString()).isNotEmpty();
        assertThat(withoutProgress(plain)).isEqualTo(withoutProgress(stored));
        for (String header : List.of("Content-Type", "Content-Security-Policy", "Cache-Control")) {
            assertThat(plain.header(header)).isEqualTo(stored.header(header));
        }
        api.get(JOBS + "/" + id, "Origin", "https://elsewhere.example").problem(403, "forbidden");
    }

    private static JsonNode withoutProgress(ApiClient.Reply job) {
        return ((ObjectNode) job.json()).without("progress");
    }

    @Test
    void cancelEndsQueuedAndRunningJobsAndLiftsTheFence() {
        String running = api.submit(slowJob(image));
        api.awaitWork(running);
        String queued = api.submit(job(image, "t0"));

        JsonNode dropped =
                api.post(JOBS + "/" + queued + "/cancel", "").expect(200).json();
        JsonNode stopped =
                api.post(JOBS + "/" + running + "/cancel?wait", "").expect(200).json();

        assertThat(dropped.get("state").asString()).isEqualTo("cancelled");
        assertThat(dropped.get("attempts").asInt()).isZero();
        assertThat(stopped.get("state").asString()).isEqualTo("cancelled");
        api.post(JOBS + "/" + running + "/cancel", "").expect(200);
        assertThat(cluster.start().sql("select count(*) from big")).isEqualTo("" + 20 * Bloat.LIVE_ROWS);
    }

    @Test
    void aCancelledJobAndTheNextOneAccountForEveryRow() {
        // Without the index, rows go from the first page on.
        Map<String, Object> options = Map.of("maxBytesPerSecond", "256kB", "indexCleanup", "off");
        String id = api.submit(job(image, "big", "options", options));
        api.await(id, job -> job.at("/progress/tables/0/heap_blks_scanned").asInt(0) > 0);

        JsonNode part = api.post(JOBS + "/" + id + "/cancel?wait", "").json().at("/result/relations/0");
        JsonNode rest = api.awaitSuccess(api.submit(job(image, "big"))).at("/result/relations/0");

        assertThat(part.get("unfinished").asBoolean()).isTrue();
        assertThat(part.get("tuplesRemoved").asInt())
                .isPositive()
                .isEqualTo(20 * Bloat.DEAD_ROWS - rest.get("tuplesRemoved").asInt());
        assertThat(api.get(JOBS + "/" + id + "/report").text()).contains("stopped vacuuming postgres.public.big");
    }

    @Test
    void aDeadlineStopsARunningJobAndDropsAQueuedOne() {
        String ahead = api.submit(slowJob(image));
        JsonNode queued = api.awaitEnd(api.submit(job(image, "t0", "deadline", "300ms")));
        api.post(JOBS + "/" + ahead + "/cancel?wait", "").expect(200);
        JsonNode running = api.awaitEnd(api.submit(slowJob(image, "deadline", "2s")));

        for (JsonNode job : List.of(queued, running)) {
            assertThat(job.get("state").asString()).isEqualTo("cancelled");
            assertThat(job.at("/error/code").asString()).isEqualTo("deadline_exceeded");
        }
        assertThat(cluster.start().sql("select count(*) from t0")).isEqualTo("" + Bloat.LIVE_ROWS);
    }

    @Test
    void theJobsOfOneDirectoryRunOneAtATimeByPriority() {
        String first = api.submit(slowJob(image));
        api.awaitWork(first);
        String low = api.submit(job(image, "t0", "priority", -1));
        String plain = api.submit(job(image, "t1"));
        String high = api.submit(job(image, "t2", "priority", 5));
        String raised = api.submit(job(image, "t3"));
        api.patch(JOBS + "/" + raised, Map.of("priority", 9)).expect(200);
        Bloat.unthrottle(api, first);

        List<Instant> times = Stream.of(first, raised, high, plain, low)
                .map(api::awaitSuccess)
                .flatMap(job -> Stream.of(job.get("startedAt"), job.get("finishedAt")))
                .map(time -> Instant.parse(time.asString()))
                .toList();

        assertThat(times).isSorted();
        JsonNode page = api.get(JOBS + "?image=" + image + "&state=succeeded&started_by=manual&size=2&page=1")
                .json();
        assertThat(page.get("total").asInt()).isEqualTo(5);
        assertThat(page.get("jobs").findValuesAsString("id")).containsExactly(plain, low);
    }

    @Test
    void aJobWaitsWhileSomebodyElseHoldsItsImage() {
        String id;
        try (DirectoryLock _ = DirectoryLock.exclusive(new FileStorage(), cluster.dataDirectory())) {
            id = api.submit(job(image, "t0"));
            JsonNode waiting = api.await(id, job -> !job.get("waitingFor").isNull());
            assertThat(waiting.get("state").asString()).isEqualTo("queued");
        }
        assertThat(api.awaitSuccess(id).get("attempts").asInt()).isEqualTo(1);
    }

    @Test
    void anIdempotencyKeyGivesOneJobHoweverTheRequestsRace() {
        String key = UUID.randomUUID().toString();
        Map<String, Object> body = job(image, "t0", "options", Map.of("dryRun", true));

        List<CompletableFuture<String>> replies = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> api.post(JOBS, body, "Idempotency-Key", key)
                                .expect(202)
                                .json()
                                .get("id")
                                .asString(),
                        Thread::startVirtualThread))
                .limit(8)
                .toList();

        assertThat(replies.stream().map(CompletableFuture::join).distinct()).hasSize(1);
        ApiClient.Reply respelt =
                api.post(JOBS, job(image, "t0", "options", Map.of("dry_run", "on")), "Idempotency-Key", key);
        assertThat(respelt.expect(202).header("Idempotent-Replayed")).isEqualTo("true");
        api.post(JOBS, job(image, "t1"), "Idempotency-Key", key).problem(409, "idempotency_conflict");
        assertThat(api.get(JOBS + "?image=" + image).json().get("total").asInt())
                .isEqualTo(1);
    }

    @Test
    void aWaitThatRunsOutGivesTheJobAsItStands() {
        JsonNode job =
                api.post(JOBS + "?wait=200ms", slowJob(image)).expect(202).json();

        assertThat(job.get("state").asString()).isIn("queued", "running");
    }

    @Test
    void theEventStreamShowsProgressAndEndsWithTheResult() {
        String id = api.submit(slowJob(image));
        List<String> lines = new ArrayList<>();
        try (Stream<String> stream = api.stream(JOBS + "/" + id + "/events", HttpResponse.BodyHandlers.ofLines())
                .body()) {
            Iterator<String> events = stream.filter(line -> !line.isEmpty()).iterator();
            do {
                lines.add(events.next());
            } while (!lines.getLast().contains("scanning heap"));
            Bloat.unthrottle(api, id);
            events.forEachRemaining(lines::add);
        }

        assertThat(lines).startsWith("event:progress").element(lines.size() - 2).isEqualTo("event:end");
        JsonNode end = JsonMapper.shared().readTree(lines.getLast().substring("data:".length()));
        assertThat(end.at("/result/relations/0/tuplesRemoved").asInt()).isEqualTo(20 * Bloat.DEAD_ROWS);
    }
}
