package io.coldvac.service.web.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class EarlyWarningTest {
    @Test
    void aRunningJobShowsThatItsWalMayCutOffAStandby() throws IOException {
        ApiClient api = TestService.shared().api();
        try (TestCluster cluster = Bloat.copy()) {
            Files.writeString(
                    cluster.dataDirectory().resolve("pg_hba.conf"),
                    "host replication all 192.0.2.0/24 md5\n",
                    StandardOpenOption.APPEND);
            String image = api.attach(cluster.dataDirectory());
            String id = api.submit(Bloat.slowJob(image));

            JsonNode running = api.await(id, job -> !job.get("warnings").isEmpty());
            Bloat.unthrottle(api, id);
            JsonNode ended = api.awaitSuccess(id);
            api.delete("/api/v1/images/" + image).expect(204);

            assertThat(running.at("/warnings/0").asString()).contains("may write up to", "standby without a slot");
            assertThat(ended.at("/warnings/0").asString()).startsWith("The job writes");
        }
    }
}
