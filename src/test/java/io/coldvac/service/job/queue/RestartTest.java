package io.coldvac.service.job.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.dashboard.Browser;
import io.coldvac.service.web.dashboard.Redraws;
import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** One service with the embedded store, through kill -9 and SIGTERM. */
class RestartTest {
    @AutoClose
    private final Scratch scratch = Scratch.create();

    @AutoClose
    private final TestCluster cluster = Bloat.copy();

    @AutoClose
    private final ServiceProcess service = new ServiceProcess("only", scratch.resolve("home"));

    @Test
    void jobsAndTheirHistorySurviveKillAndTerminate() {
        ApiClient api = service.start().api();
        String image = api.attach(cluster.dataDirectory());
        JsonNode ended = api.awaitSuccess(api.submit(Bloat.job(image, "t0")));
        String interrupted = api.submit(Bloat.slowJob(image));
        String waiting = api.submit(Bloat.job(image, "t1"));
        try (ServiceProcess rival = new ServiceProcess("rival", scratch.resolve("home")).launch()) {
            assertThat(rival.awaitExit()).isNotZero();
            assertThat(rival.log()).contains("Another coldvac service").doesNotContain("\tat ");
        }
        Aftermath.awaitWrites(api, interrupted);
        double beforeKill = killAndStartWhileWatching(api, interrupted);

        Aftermath.awaitWrites(api, interrupted);
        double reached = awaitProgress(api, interrupted, beforeKill);
        service.terminate();
        assertThat(service.log()).contains("stopped for the shutdown");
        Aftermath.assertSound(cluster);
        service.start();
        assertThat(percent(api.job(interrupted))).isGreaterThanOrEqualTo(reached);
        Bloat.unthrottle(api, interrupted);

        JsonNode job = api.awaitSuccess(interrupted);
        assertThat(job.get("attempts").asInt()).isEqualTo(3);
        assertThat(job.get("warnings").toString()).contains("interrupted");
        api.awaitSuccess(waiting);
        assertThat(api.job(ended.get("id").asString())).isEqualTo(ended);
        Aftermath.assertVacuumed(api, image, cluster);
    }

    /** Returns the last percentage before the kill. */
    private double killAndStartWhileWatching(ApiClient api, String id) {
        try (Browser browser = new Browser()) {
            browser.open(api.uri("/#/jobs/" + id));
            Redraws redraws = new Redraws(browser);
            browser.expect("main", "Time left");
            double reached = awaitProgress(api, id, 0);

            service.kill();
            Aftermath.assertFenced(cluster);
            browser.expect("#connection", "Reconnecting");
            service.start();

            assertThat(percent(api.job(id))).isGreaterThanOrEqualTo(reached);
            assertThat(api.awaitWork(id).get("attempts").asInt()).isEqualTo(2);
            assertThat(browser.expect("body", "This is attempt 2")).doesNotContain("Reconnecting");
            assertThat(redraws.percents()).anyMatch(percent -> percent > 0).isSorted();
            browser.click("Jobs");
            browser.expect("[aria-label=Jobs]", "attempt 2");
            assertThat(browser.errors()).allMatch(error -> error.contains("net::ERR_"));
            return reached;
        }
    }

    private static double awaitProgress(ApiClient api, String id, double beyond) {
        return percent(api.await(id, job -> percent(job) > beyond));
    }

    private static double percent(JsonNode job) {
        return job.at("/progress/percent").asDouble();
    }
}
