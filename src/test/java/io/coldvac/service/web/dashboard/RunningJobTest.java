package io.coldvac.service.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.job.queue.ServiceProcess;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a job's page shows while the job runs. A throttle keeps each job running for as long as it is watched. */
class RunningJobTest {
    /** Notes the figures of every redraw, also of those that come between two looks of the test. */
    private static final String RECORD = """
        window.seen = {done: [], threads: []};
        new MutationObserver(() => {
          const bar = document.querySelector("[aria-label=Job] .bar > span");
          if (bar) seen.done.push(Math.round(100 * parseFloat(bar.style.width)));
          seen.threads.push(document.querySelectorAll("[aria-label='Leader and workers'] [role=progressbar]").length);
        }).observe(document.body, {subtree: true, childList: true, characterData: true, attributes: true});
        """;

    @AutoClose
    private static final Browser BROWSER = new Browser();

    @AutoClose
    private final TestCluster cluster = Bloat.copy();

    @Test
    void theTimeLeftFollowsTheThrottleAndRedrawsKeepTheScrollPosition() {
        ApiClient api = TestService.shared().api();
        String image = api.attach(cluster.dataDirectory());
        watch(api, Bloat.job(image, "big", "options", Map.of("maxBytesPerSecond", "256kB")));
        BROWSER.expect(".facts", "about");
        BROWSER.resize(1280, 300);
        BROWSER.run("scrollTo(0, 100)");
        String before = BROWSER.expect("main", "Time throttled");
        Browser.eventually(() -> assertThat(BROWSER.expect("main", "Time left")).isNotEqualTo(before));
        assertThat(BROWSER.run("return scrollY")).isEqualTo(100L);
        BROWSER.resize(1280, 860);

        retune("16kB");
        Browser.eventually(
                () -> assertThat(BROWSER.expect(".facts", "Time left")).containsPattern("unknown|min"));
        retune("1MB");
        Browser.eventually(
                () -> assertThat(BROWSER.expect(".facts", "Time left")).containsPattern("about \\d+ s"));
        retune("");

        BROWSER.expect("[role=status]", "succeeded");
        assertThat(seen("done")).isNotEmpty().isSorted();
        assertThat(BROWSER.errors()).isEmpty();
        api.delete("/api/v1/images/" + image).expect(204);
    }

    @ParameterizedTest
    @CsvSource({
        "0, false, off, Rows removed\\s[1-9]",
        "1, true, off, Would remove\\s[1-9]",
        "1, false, on, at [1-9].* It had only read"
    })
    void parallelLimitsTheWorkersAndACancelledJobTellsWhatItDid(
            int parallel, boolean dryRun, String indexCleanup, String outcome) {
        ApiClient api = TestService.shared().api();
        String image = api.attach(cluster.dataDirectory());
        Map<String, ?> options = Map.of(
                "maxBytesPerSecond", "512kB", "parallel", parallel, "dryRun", dryRun, "indexCleanup", indexCleanup);
        // Several tables, which could each have threads of their own.
        watch(api, Bloat.job(image, "big", "tables", List.of("big", "t0", "t1"), "options", options));
        awaitProgress();
        BROWSER.click("Cancel");

        assertThat(BROWSER.expect("main", "cancelled at")).containsPattern(outcome);
        assertThat(seen("threads")).anyMatch(threads -> threads > 0).allMatch(threads -> threads <= 1 + parallel);
        api.delete("/api/v1/images/" + image).expect(204);
    }

    @Test
    void afterAKillThePageReconnectsNamesTheAttemptAndDoesNotGoBack() {
        try (Scratch scratch = Scratch.create();
                ServiceProcess service = new ServiceProcess("watched", scratch.resolve("home"))) {
            ApiClient api = service.start().api();
            String image = api.attach(cluster.dataDirectory());
            watch(api, Bloat.job(image, "big", "options", Map.of("maxBytesPerSecond", "256kB")));
            awaitProgress();

            service.kill();
            BROWSER.expect("#connection", "Reconnecting");
            service.start();

            assertThat(BROWSER.expect("body", "This is attempt 2")).doesNotContain("Reconnecting");
            BROWSER.screenshot("attempt");
            assertThat(seen("done")).isNotEmpty().isSorted();
            BROWSER.click("Jobs");
            BROWSER.expect("[aria-label=Jobs]", "attempt 2");
            BROWSER.leave();
            assertThat(BROWSER.errors()).allMatch(error -> error.contains("net::ERR_"));
        }
    }

    private static void watch(ApiClient api, Map<String, Object> job) {
        BROWSER.open(api.uri("/#/jobs/" + api.submit(job)));
        BROWSER.run(RECORD);
    }

    private static void awaitProgress() {
        Browser.eventually(() -> assertThat(seen("done")).anyMatch(hundredths -> hundredths >= 100));
    }

    private static void retune(String limit) {
        BROWSER.click("Retune…");
        BROWSER.fill("[name=maxBytesPerSecond]", limit);
        BROWSER.click("Apply");
        BROWSER.expect("main", limit);
    }

    private static List<Long> seen(String figure) {
        return ((List<?>) BROWSER.run("return seen[arguments[0]]", figure))
                .stream().map(Long.class::cast).toList();
    }
}
