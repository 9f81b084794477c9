package io.coldvac.service.job.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.fence.Fence;
import io.coldvac.engine.io.FileStorage;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.TestCluster;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What must hold of an image of {@link Bloat} after an interrupted job on its table {@code big}. */
final class Aftermath {
    private Aftermath() {}

    /** Lets a slow job get as far as changing pages, and slows it down again there. */
    static void awaitWrites(ApiClient api, String id) {
        Bloat.hurry(
                api, id, "3MB", job -> job.at("/progress/phase").asString("").matches("vacuuming (indexes|heap)"));
    }

    static void assertFenced(TestCluster cluster) {
        assertThat(Fence.isUp(new FileStorage(), cluster.dataDirectory())).isTrue();
    }

    /** PostgreSQL starts, and finds every live row through the heap and the index. */
    static void assertSound(TestCluster cluster) {
        cluster.start().tool("pg_amcheck", "--install-missing", "--heapallindexed", "--table=big");
        assertThat(cluster.sql("select count(*) from big")).isEqualTo("" + 20 * Bloat.LIVE_ROWS);
        cluster.stop();
    }

    static void assertVacuumed(ApiClient api, String image, TestCluster cluster) {
        JsonNode again = api.awaitSuccess(api.submit(Bloat.job(image, "big", "options", Map.of("dryRun", true))));
        assertThat(again.at("/result/relations/0/tuplesRemoved").asInt()).isZero();
        assertThat(again.at("/result/relations/0/deadItemsRemoved").asInt()).isZero();
        assertSound(cluster);
    }
}
