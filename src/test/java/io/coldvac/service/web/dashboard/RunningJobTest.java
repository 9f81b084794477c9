package io.coldvac.service.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.TestCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

/** What a job's page shows while a throttle keeps the job running. RestartTest watches one through a kill. */
class RunningJobTest {
    @AutoClose
    private static final Browser BROWSER = new Browser();

    @AutoClose
    private final TestCluster cluster = Bloat.copy();

    private final ApiClient api = TestService.shared().api();
    private final String image = api.attach(cluster.dataDirectory());

    @AfterEach
    void nothingWentWrongInThePage() {
        assertThat(BROWSER.errors()).isEmpty();
        api.delete("/api/v1/images/" + image).expect(204);
    }

    @Test
    void theTimeLeftFollowsTheThrottleAndRedrawsKeepTheScrollPosition() {
        String id = api.submit(Bloat.slowJob(image));
        Redraws redraws = watch(id);
        BROWSER.resize(1280, 300);
        String before = BROWSER.expect("main", "Time throttled");
        BROWSER.run("scrollTo(0, 100)");
        Browser.eventually(() -> assertThat(BROWSER.expect("main", "Time left")).isNotEqualTo(before));
        assertThat(BROWSER.run("return scrollY")).isEqualTo(100L);
        BROWSER.resize(1280, 860);

        retune("1MB");
        expectTimeLeft("about \\d+ s");
        Bloat.throttle(api, id, "16kB");
        expectTimeLeft("unknown|min");
        retune("");

        BROWSER.expect("[role=status]", "succeeded");
        assertThat(redraws.percents()).anyMatch(percent -> percent > 0).isSorted();
    }

    @ParameterizedTest
    @CsvSource({
        "0, false, off, Rows removed\\s[1-9]",
        "1, true, off, Would remove\\s[1-9]",
        "1, false, on, at [1-9].*\\s+It had only read"
    })
    void parallelLimitsTheWorkersAndACancelledJobTellsWhatItDid(
            int parallel, boolean dryRun, String indexCleanup, String outcome) {
        Map<String, ?> options = Map.of(
                "maxBytesPerSecond", Bloat.SLOW, "parallel", parallel, "dryRun", dryRun, "indexCleanup", indexCleanup);
        // Several tables, which could each have threads of their own.
        String id = api.submit(Bloat.job(image, "big", "tables", List.of("big", "t0", "t1"), "options", options));
        Redraws redraws = watch(id);
        Bloat.hurry(api, id, "1MB", job -> job.at("/progress/tables/0/percent").asDouble(0) >= 2);
        BROWSER.expect("[aria-label='Leader and workers']", " block");
        BROWSER.click("Cancel");

        assertThat(BROWSER.expect("main", "cancelled at")).containsPattern(outcome);
        assertThat(redraws.threads()).anyMatch(threads -> threads > 0).allMatch(threads -> threads <= 1 + parallel);
    }

    @Test
    void aShrinkShowsItsOwnFiguresAndEveryStoppedJobSaysWhy() {
        Map<String, ?> options = Map.of("maxBytesPerSecond", Bloat.SLOW, "full", true, "wal", "none");
        String shrink = api.submit(Bloat.job(image, "big", "options", options));
        watch(shrink);
        assertThat(BROWSER.expect("main", "Rewritten")).doesNotContain("Vacuumed", "Dead");
        BROWSER.click(image);
        assertThat(BROWSER.expect("main", "A job is writing")).doesNotContain("coldvac recover");

        watch(api.submit(Bloat.job(image, "t0")));
        BROWSER.tabTo("Cancel");
        BROWSER.press(Keys.ENTER);
        BROWSER.expect("main", "cancelled before it started");
        assertThat(BROWSER.focused()).isEqualTo("Run again…");
        api.post("/api/v1/jobs/" + shrink + "/cancel?wait", "").expect(200);

        watch(api.submit(Bloat.slowJob(image, "deadline", "1s")));
        BROWSER.expect("main", "The job's deadline", "The job was cancelled");

        watch(api.submit(Bloat.job(image, "big", "type", "verify", "options", Map.of("maxBytesPerSecond", "8kB"))));
        BROWSER.expect("main", "Time left");
        BROWSER.click("Cancel");
        BROWSER.expect("main", "cancelled at");
    }

    private Redraws watch(String id) {
        BROWSER.open(api.uri("/#/jobs/" + id));
        return new Redraws(BROWSER);
    }

    private static void retune(String limit) {
        BROWSER.click("Retune…");
        BROWSER.fill("[name=maxBytesPerSecond]", limit);
        BROWSER.click("Apply");
        BROWSER.expect("main", limit);
    }

    private static void expectTimeLeft(String pattern) {
        Browser.eventually(
                () -> assertThat(BROWSER.expect(".facts", "Time left")).containsPattern(pattern));
    }
}
