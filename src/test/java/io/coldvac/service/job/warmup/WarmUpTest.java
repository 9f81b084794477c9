package io.coldvac.service.job.warmup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.coldvac.engine.custody.WalMode;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarmUpTest {
    @Test
    void aRoundLeavesNoJobNoMetricAndNoFile() throws IOException {
        TestService service = TestService.shared();
        ApiClient api = service.api();
        await().atMost(Duration.ofMinutes(2))
                .until(() -> api.get("/api/v1/jobs?state=queued,running")
                                .json()
                                .get("total")
                                .asInt()
                        == 0);
        String jobs = api.get("/api/v1/jobs").text();
        List<String> metrics = counters(api);
        try (Scratch scratch = Scratch.create()) {
            WarmUp warmUp = service.freshBean(WarmUp.class);
            warmUp.round(scratch.path(), 3, 2, WalMode.FULL);

            assertThat(scratch.path()).isEmptyDirectory();
        }
        assertThat(api.get("/api/v1/jobs").text()).isEqualTo(jobs);
        assertThat(counters(api)).isNotEmpty().isEqualTo(metrics);
    }

    @Test
    void onlyTheLeftoversOfDeadServicesAreRemoved(@TempDir Path temporary) throws IOException {
        long alive = ProcessHandle.current().parent().orElseThrow().pid();
        List<String> kept = List.of("coldvac-warm-up-" + alive + "-1", "coldvac-warm-up-notes");
        for (String name : List.of(kept.get(0), kept.get(1), "coldvac-warm-up-999999999-1")) {
            Files.createDirectories(temporary.resolve(name).resolve("data"));
        }

        WarmUp.removeLeftovers(temporary);

        assertThat(temporary.toFile().list()).containsExactlyInAnyOrderElementsOf(kept);
    }

    private static List<String> counters(ApiClient api) {
        return api.get("/actuator/prometheus")
                .text()
                .lines()
                .filter(line -> line.matches("coldvac_\\w+_total.*"))
                .toList();
    }
}
