package io.coldvac.service.web.job;

import io.coldvac.service.web.ApiClient;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** A small stopped cluster with dead rows, of which each test takes a copy. */
public final class Bloat {
    /** The tables are t0, t1 and so on. Each has one index. */
    public static final int TABLES = 10;

    public static final int LIVE_ROWS = 4_000;
    public static final int DEAD_ROWS = 1_000;

    /** A run of pages then takes 8 s or more. */
    public static final String SLOW = "64kB";

    private static TestCluster template;

    private Bloat() {}

    /** Beside the small tables it has {@code big}, with twenty times the rows. */
    public static synchronized TestCluster copy() {
        if (template == null) {
            TestCluster cluster = TestCluster.initdb(Postgres.newest(), "--data-checksums", "--wal-segsize=1")
                    .configure("min_wal_size = 2MB", "max_wal_size = 4MB")
                    .start();
            cluster.sql(
                    IntStream.range(0, TABLES).mapToObj(n -> table("t" + n, 1)).collect(Collectors.joining())
                            + table("big", 20));
            template = cluster.stop();
        }
        return template.copy();
    }

    private static String table(String name, int scale) {
        return """
                create table %1$s as select g as id, md5(g::text) as filler from generate_series(1, %2$d) g;
                create index on %1$s (id);
                delete from %1$s where id %% 5 = 0;
                """.formatted(name, scale * (LIVE_ROWS + DEAD_ROWS));
    }

    /** A job's body. The rest are further fields, as name, value, name, value. */
    public static Map<String, Object> job(String image, String table, Object... fields) {
        Map<String, Object> job =
                new HashMap<>(Map.of("image", image, "database", "postgres", "tables", List.of(table)));
        for (int i = 0; i < fields.length; i += 2) {
            job.put((String) fields[i], fields[i + 1]);
        }
        return job;
    }

    /** A job that takes minutes, unless it is cancelled or {@link #unthrottle}d. */
    public static Map<String, Object> slowJob(String image, Object... fields) {
        Map<String, Object> job = job(image, "big", fields);
        job.put("options", Map.of("maxBytesPerSecond", SLOW));
        return job;
    }

    /** Lets a slow job get as far as the condition, and slows it down again there. */
    public static void hurry(ApiClient api, String id, String bytesPerSecond, Predicate<JsonNode> condition) {
        throttle(api, id, bytesPerSecond);
        api.await(id, condition);
        throttle(api, id, SLOW);
    }

    public static void throttle(ApiClient api, String id, String bytesPerSecond) {
        api.patch("/api/v1/jobs/" + id, Map.of("maxBytesPerSecond", bytesPerSecond))
                .expect(200);
    }

    public static void unthrottle(ApiClient api, String id) {
        api.patch("/api/v1/jobs/" + id, "{\"options\": {\"maxBytesPerSecond\": null}}")
                .expect(200);
    }
}
