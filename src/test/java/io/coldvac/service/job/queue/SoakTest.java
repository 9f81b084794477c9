package io.coldvac.service.job.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.TestCluster;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Ten jobs for each image and as many polling clients as images, over two replicas of which one is killed. The system
 * property {@code soak.images} sets the size.
 */
class SoakTest {
    private static final int IMAGES = Integer.getInteger("soak.images", 4);
    private static final Duration POLL = Duration.ofMillis(100);

    private final Fleet fleet = Fleet.shared();
    private final ApiClient survivor = fleet.replica(1).api();
    private final List<TestCluster> clusters = new ArrayList<>();
    private final Set<String> ids = ConcurrentHashMap.newKeySet();
    private final AtomicInteger ended = new AtomicInteger();
    private final AtomicInteger polls = new AtomicInteger();
    private volatile boolean killed;

    @AfterEach
    void deleteClusters() {
        clusters.forEach(TestCluster::close);
    }

    @Test
    void everyJobEndsOnceAndEveryImageIsSound() throws InterruptedException, ExecutionException {
        List<String> images = Stream.generate(this::newImage).limit(IMAGES).toList();
        long startNanos = System.nanoTime();
        List<JsonNode> jobs = new ArrayList<>();
        try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<List<JsonNode>>> work = images.stream()
                    .map(image -> clients.submit(() -> client(image)))
                    .toList();
            killOneReplicaAtWork(work);
            for (Future<List<JsonNode>> client : work) {
                jobs.addAll(client.get());
            }
        }
        Duration took = Duration.ofNanos(System.nanoTime() - startNanos);

        assertThat(jobs)
                .hasSize(IMAGES * Bloat.TABLES)
                .allMatch(job -> job.get("state").asString().equals("succeeded"));
        fleet.assertEachEndedOnce(ids);
        for (String image : images) {
            assertThat(survivor.get("/api/v1/jobs?image=" + image)
                            .json()
                            .get("total")
                            .asInt())
                    .isEqualTo(Bloat.TABLES);
        }
        images.stream().map(this::submitChecks).toList().forEach(this::assertChecksPass);
        System.out.printf(
                "soak: %d jobs over %d images in %d s, %d polls, %d jobs run again%n",
                jobs.size(),
                IMAGES,
                took.toSeconds(),
                polls.get(),
                jobs.stream().filter(job -> job.get("attempts").asInt() > 1).count());
    }

    private String newImage() {
        clusters.add(Bloat.copy());
        return survivor.attach(clusters.getLast().dataDirectory());
    }

    private void killOneReplicaAtWork(List<Future<List<JsonNode>>> work) {
        Awaitility.await("work on the replica that is to be killed")
                .atMost(Duration.ofMinutes(10))
                .pollInterval(POLL)
                .until(() -> work.stream().anyMatch(Future::isDone)
                        || (ended.get() >= IMAGES * Bloat.TABLES / 5
                                && survivor.get("/api/v1/jobs?state=running")
                                        .json()
                                        .findValuesAsString("replica")
                                        .contains("a")));
        killed = true;
        fleet.replica(0).kill();
    }

    private List<JsonNode> client(String image) throws InterruptedException {
        Random random = new Random(image.hashCode());
        Set<String> open = new HashSet<>();
        for (int table = 0; table < Bloat.TABLES; table++) {
            Map<String, Object> job = Bloat.job(
                    image, "t" + table, "options", Map.of("maxBytesPerSecond", "4MB"), "priority", random.nextInt(3));
            String key = image + "/" + table;
            open.add(call(
                            random,
                            api -> api.post("/api/v1/jobs", job, "Idempotency-Key", key)
                                    .expect(202)
                                    .json())
                    .get("id")
                    .asString());
        }
        ids.addAll(open);
        List<JsonNode> done = new ArrayList<>();
        Instant giveUp = Instant.now().plus(Duration.ofMinutes(20));
        while (!open.isEmpty() && Instant.now().isBefore(giveUp)) {
            for (String id : List.copyOf(open)) {
                JsonNode job = call(random, api -> api.job(id));
                polls.incrementAndGet();
                if (job.get("finishedAt").isNull()) {
                    Thread.sleep(POLL);
                } else {
                    open.remove(id);
                    done.add(job);
                    ended.incrementAndGet();
                }
            }
        }
        return done;
    }

    /** Asks either replica, and like a load balancer turns to the survivor when the other has gone. */
    private JsonNode call(Random random, Function<ApiClient, JsonNode> request) {
        try {
            return request.apply(
                    killed ? survivor : fleet.replica(random.nextInt(2)).api());
        } catch (UncheckedIOException e) {
            assertThat(killed).as("a lost connection before the kill: %s", e).isTrue();
            return request.apply(survivor);
        }
    }

    private record Checks(String verify, String dryRun) {}

    private Checks submitChecks(String image) {
        List<String> tables =
                IntStream.range(0, Bloat.TABLES).mapToObj(n -> "t" + n).toList();
        return new Checks(
                survivor.submit(Map.of("type", "verify", "image", image)),
                survivor.submit(Bloat.job(image, "t0", "tables", tables, "options", Map.of("dryRun", true))));
    }

    private void assertChecksPass(Checks checks) {
        survivor.awaitSuccess(checks.verify());
        assertThat(survivor.awaitSuccess(checks.dryRun()).at("/result/relations"))
                .isNotEmpty()
                .allMatch(table -> table.get("tuplesRemoved").asInt()
                                + table.get("deadItemsRemoved").asInt()
                        == 0);
    }
}
