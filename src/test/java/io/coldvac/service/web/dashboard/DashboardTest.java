package io.coldvac.service.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;

class DashboardTest {
    private static final Path SAMPLE =
            Path.of("src/main/resources/sample/shop.tar.zst").toAbsolutePath();
    private static final String MARKUP = "<img src=x onerror=alert(1)>, & <b>";

    @AutoClose
    private static final Browser BROWSER = new Browser();

    private final ApiClient api = TestService.shared().api();

    @AfterEach
    void nothingWentWrongInThePage() {
        BROWSER.network(true, -1);
        assertThat(BROWSER.errors()).isEmpty();
    }

    @Test
    void anUploadIsMeasuredVacuumedAndMapped() {
        open("");
        BROWSER.click("Upload…");
        BROWSER.fill("[name=name]", "backup-of-shop");
        BROWSER.fill("[name=archive]", SAMPLE.toString());
        BROWSER.click("Upload");
        BROWSER.expect("main", "backup-of-shop", "ready", "public.orders", "Not measured yet");

        BROWSER.doubleClick("main .card .row > button");
        BROWSER.expect("[aria-label=Bloat] tbody tr", "public.orders", "16,001");
        BROWSER.expect("[aria-label=Bloat]", "Dead line pointers", "Free space");
        assertThat(jobCount("type=inspect&image=backup-of-shop")).isOne();
        BROWSER.screenshot("image");
        BROWSER.click("Download CSV");
        assertThat(BROWSER.download("bloat-backup-of-shop.csv"))
                .content()
                .contains("reclaimable_bytes", "public.orders");
        BROWSER.expectToFitSmallScreens("image-phone");

        BROWSER.click("Start a job…");
        BROWSER.click("shop");
        BROWSER.fill("[name=tables]", "orders, customers, products, stores, events");
        BROWSER.expectToFitSmallScreens("form-phone");
        BROWSER.doubleClick("dialog .primary");
        BROWSER.expect("main", "succeeded", "Rows removed", "orders_by_customer", "scanning heap");
        assertThat(jobCount("type=vacuum&image=backup-of-shop")).isOne();
        BROWSER.screenshot("result");

        // The sample's orders have a run of deleted rows in the middle, and a dead tail.
        BROWSER.tabTo("Heap before and after");
        BROWSER.expect(".heap-map", "Blocks 0 to", " 0% dead");
        BROWSER.press(Keys.END);
        assertThat(BROWSER.expect(".heap-map", "truncated after")).doesNotContain(" 0% dead");

        BROWSER.fill("[name=filter]", "stores");
        assertThat(BROWSER.expect("[aria-label='Vacuumed tables']", "stores")).doesNotContain("orders");
        BROWSER.click("public.stores");
        BROWSER.expect("[aria-label=Indexes]", "stores_by_location", "gist");
        BROWSER.click("Report");
        BROWSER.expect("pre", "tuples:");
        BROWSER.click("backup-of-shop");
        BROWSER.expect("main", "outdated");
        BROWSER.fill("[aria-label='Filter tables']", "ORDERS");
        assertThat(BROWSER.expect("[aria-label=Tables]", "orders")).doesNotContain("customers");
        BROWSER.click("Images");
        BROWSER.expect("[aria-label=Images]", "backup-of-shop");
        BROWSER.screenshot("images");
    }

    @Test
    void theKeyboardStartsFollowsAndCancelsAJobOnATableNamedInMarkup() {
        try (TestCluster cluster = TestCluster.create(Postgres.newest())) {
            // A tiny heap under a large index, so that a throttled job stays in the index phase.
            cluster.start().sql("""
                create function wide(n int) returns text immutable language sql
                    return (select string_agg(md5(n || '.' || i), '') from generate_series(1, 60) i);
                create table "%1$s" as select generate_series(1, 2000) n;
                create index "<i>wide</i>" on "%1$s" (wide(n));
                delete from "%1$s" where n %% 2 = 0
                """.formatted(MARKUP));
            String image = api.attach(cluster.stop().dataDirectory());
            open("#/images/" + image);
            BROWSER.expect("[aria-label=Tables]", MARKUP);

            BROWSER.tabTo("Vacuum public.");
            BROWSER.press(Keys.ENTER);
            BROWSER.tabTo("Limit per second");
            BROWSER.press("slowly", Keys.ENTER);
            BROWSER.expect("dialog [role=alert]", "maxBytesPerSecond", "slowly");
            BROWSER.press(String.valueOf(Keys.BACK_SPACE).repeat("slowly".length()), "64kB", Keys.ENTER);

            BROWSER.expect("h1", MARKUP);
            BROWSER.expect("[aria-current=step]", "vacuuming indexes");
            BROWSER.expect("[aria-label=Indexes]", "<i>wide</i>");
            BROWSER.expect("[aria-label='Leader and workers']", "Leader");
            assertThat(BROWSER.count("[aria-label=Scanned][aria-valuenow=\"100\"]"))
                    .isOne();
            assertThat(BROWSER.count("main img, main b, main .name *")).isZero();
            BROWSER.screenshot("progress");

            BROWSER.run("getSelection().selectAllChildren(document.querySelector('main h2'))");
            String before = BROWSER.expect("main", "Time throttled");
            Browser.eventually(
                    () -> assertThat(BROWSER.expect("main", "Time throttled")).isNotEqualTo(before));
            assertThat(BROWSER.run("return getSelection().toString()"))
                    .asString()
                    .contains(MARKUP);
            BROWSER.reload();
            BROWSER.expect("main", "Retune");

            BROWSER.tabTo("Retune");
            BROWSER.press(Keys.ENTER);
            BROWSER.fill("[name=maxBytesPerSecond]", "16kB");
            BROWSER.press(Keys.ENTER);
            BROWSER.expect("main", "maxBytesPerSecond=16kB");
            BROWSER.tabTo("Cancel");
            BROWSER.press(Keys.ENTER);
            BROWSER.expect("[role=status]", "cancelled");
            BROWSER.expect("main", "The job was cancelled at");

            BROWSER.click("Jobs");
            BROWSER.click("cancelled");
            Browser.eventually(() -> assertThat(BROWSER.expect("[aria-label=Jobs]", image, MARKUP))
                    .doesNotContain("succeeded"));
            api.delete("/api/v1/images/" + image).expect(204);
        }
    }

    @Test
    void anImageThatCannotBeVacuumedSaysWhy() {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start().crash()) {
            open("");
            BROWSER.click("Attach…");
            BROWSER.fill("[name=name]", "after-a-crash");
            BROWSER.fill("[name=path]", " " + cluster.dataDirectory() + " ");
            BROWSER.click("Attach");

            assertThat(BROWSER.expect("main", "crashed", "Press “Recover…”")).doesNotContain("curl");
            BROWSER.click("Details");
            BROWSER.expect("main", "/recover");
            BROWSER.screenshot("blocked");
            cluster.start().stop();
            assertThat(BROWSER.expect("main", "ready")).doesNotContain("/recover");

            BROWSER.click("Detach…");
            BROWSER.click("Detach");
            BROWSER.expect("h1", "Images");
            assertThat(cluster.dataDirectory()).isNotEmptyDirectory();
            BROWSER.back();
            BROWSER.expect(".notice.bad", "after-a-crash");
            assertThat(BROWSER.run("return document.title")).isEqualTo("coldvac");
        }
    }

    @ParameterizedTest
    @CsvSource({"verify, No damage found", "inspect, Dead rows"})
    void theReadOnlyJobsShowTheirResults(String type, String shown) {
        open("#/jobs/" + api.submit(Map.of("type", type, "image", "sample", "database", "shop")));

        BROWSER.expect("main", "succeeded", shown);
        BROWSER.screenshot(type);
    }

    @Test
    void anExperimentIsCharted() {
        open("#/experiments");
        BROWSER.click("New experiment…");
        BROWSER.click("sample");
        BROWSER.fill("[name=database]", "shop");
        BROWSER.fill("[name=table]", "orders");
        BROWSER.fill("[name=repeats]", "2");
        BROWSER.click("Run");

        BROWSER.expect(".chart", "parallel=0", "parallel=1", "batchLookup=false");
        assertThat(BROWSER.count(".chart .bar")).isEqualTo(4);
        assertThat(BROWSER.count(".chart .runs i")).isEqualTo(8);
        BROWSER.screenshot("experiment");
        BROWSER.expectToFitSmallScreens("experiment-phone");
        BROWSER.click("Read calls");
        assertThat(BROWSER.count(".chart .bar > span")).isEqualTo(4);
        BROWSER.click("Time scanning heap");
        String halfWayBetweenItsTwoRuns = """
            const [a, b] = [...document.querySelector('.chart .runs').children].map(it => parseFloat(it.style.left));
            return Math.abs(parseFloat(document.querySelector('.chart .bar > span').style.width) - (a + b) / 2) < 0.01
            """;
        assertThat(BROWSER.run(halfWayBetweenItsTwoRuns)).isEqualTo(true);
        String id = (String) BROWSER.run("return location.hash.split('/').at(-1)");
        BROWSER.click("Download CSV");
        assertThat(BROWSER.download("experiment-" + id + ".csv")).content().hasLineCount(1 + 8);

        BROWSER.click("Run again…");
        BROWSER.expect("[name=image]", "sample");
        assertThat(formValues()).contains("image=sample", "database=shop", "table=orders", "batchLookup", "repeats=2");
        BROWSER.fill("[name=grid]", "parallel = 0");
        BROWSER.fill("[name=repeats]", "1");
        BROWSER.click("Run");
        BROWSER.expect("main", "1 run of each", "succeeded", "parallel=0");
        assertThat(BROWSER.count(".chart .runs i")).isOne();
        BROWSER.click("Experiments");
        BROWSER.expect("[aria-label=Experiments]", "parallel × batchLookup", "succeeded");
    }

    @Test
    void theThemeFollowsTheSystemUntilOneIsChosen() {
        Map<String, ?> dryRun = Map.of("image", "sample", "database", "shop", "options", Map.of("dryRun", true));
        String job = "#/jobs/" + api.submit(dryRun);
        BROWSER.preferColours("dark");
        open(job);
        BROWSER.expect("main", "Nothing was written");
        assertThat(isDark()).isTrue();
        BROWSER.screenshot("dark");

        BROWSER.click("Light");
        open(job);
        assertThat(isDark()).isFalse();
        BROWSER.click("System theme");
        assertThat(isDark()).isTrue();
        BROWSER.preferColours("light");
        assertThat(isDark()).isFalse();
        BROWSER.expect("main", "Nothing was written");
        BROWSER.expectToFitSmallScreens("result-phone");
    }

    @Test
    void aDryRunSaysWouldAndHandsItsOptionsOn() {
        open("#/images/sample");
        BROWSER.click("Start a job…");
        BROWSER.click("shop");
        BROWSER.fill("[name=tables]", "stores");
        for (String twice : List.of("dryRun=on,off", "dryRun=on, dryRun=no")) {
            BROWSER.fill("[name=options]", twice);
            BROWSER.click("Start");
            BROWSER.expect("dialog [role=alert]", "dryRun is given twice", "as " + twice.replaceAll(".*[,=]", ""));
        }
        BROWSER.fill("[name=options]", "dryRun=on, tableParallel={\"stores\": 0, \"st\\u006fres\" : 1}");
        BROWSER.click("Start");
        BROWSER.expect("dialog [role=alert]", "tableParallel is given twice for \"stores\"");
        BROWSER.fill("[name=options]", "dryRun=on, wal=none, tableParallel={\"stores\": 0, \"orders\": 1}");
        BROWSER.click("Start");
        assertThat(BROWSER.expect("main", "Would write", "\"stores\":0")).doesNotContain("Written");

        BROWSER.click("Run again…");
        assertThat(formValues()).contains("dryRun=on", "tables=stores", "tableParallel");
        BROWSER.click("Shrink: give the space back, as VACUUM FULL does");
        BROWSER.fill("[name=options]", "wal=none");
        BROWSER.click("Start");
        BROWSER.expect("main", "full=true", "wal=none", "succeeded");
        BROWSER.back();
        BROWSER.expect("main", "tableParallel");
        BROWSER.click("Run again…");
        BROWSER.fill("[name=parallel]", "1");
        BROWSER.click("Start");
        BROWSER.expect("main", "parallel=1", "wal=none", "succeeded");
        BROWSER.click("Vacuum now…");
        assertThat(formValues())
                .contains("database=shop", "tables=stores", "tableParallel")
                .doesNotContain("dryRun");
    }

    @Test
    void anUploadChecksItsNameFirstAndEndsWithItsDialog() {
        open("");
        BROWSER.click("Upload…");
        BROWSER.fill("[name=archive]", SAMPLE.toString());
        BROWSER.network(true, 20_000);
        Map.of("a/b", "cannot be", "..", "cannot be", "sample", "is taken").forEach((name, objection) -> {
            BROWSER.fill("[name=name]", name);
            BROWSER.click("Upload");
            BROWSER.expect("dialog [role=alert]", '"' + name + '"', objection);
        });
        BROWSER.fill("[name=name]", "given-up");
        BROWSER.click("Upload");
        BROWSER.expect("dialog", "Cancel upload", " sent");
        BROWSER.press(Keys.ESCAPE);
        Browser.eventually(() -> assertThat(BROWSER.count("dialog")).isZero());
        BROWSER.network(true, -1);

        // The browser lists a request once it has ended, and one that was broken off has no status.
        String statuses = "return performance.getEntriesByType('resource')"
                + ".filter(it => it.initiatorType === 'xmlhttprequest').map(it => it.responseStatus).join()";
        Browser.eventually(() -> assertThat(BROWSER.run(statuses)).isEqualTo("0"));
        api.get("/api/v1/images/given-up").expect(404);
    }

    @Test
    void anUploadReplacesAnImageOnlyWhenToldTo() throws IOException {
        api.send("PUT", "/api/v1/images/replaced", BodyPublishers.ofFile(SAMPLE))
                .expect(201);
        api.awaitSuccess(api.submit(
                Map.of("type", "verify", "image", "replaced", "database", "shop", "tables", List.of("stores"))));
        open("");
        BROWSER.click("Upload…");
        BROWSER.fill("[name=name]", "replaced");
        BROWSER.fill("[name=archive]", SAMPLE.toString());
        BROWSER.click("Upload");
        BROWSER.click("Replace replaced, whose files are then lost");
        // The consent is for that name alone.
        BROWSER.fill("[name=name]", "sample");
        assertThat(formValues()).doesNotContain("replace");
        BROWSER.fill("[name=name]", "replaced");
        BROWSER.click("Upload");
        BROWSER.click("Replace replaced, whose files are then lost");
        BROWSER.click("Upload");

        BROWSER.expect("main", "ready", "Recent jobs", "None yet");
        api.delete("/api/v1/images/replaced").expect(204);
    }

    @Test
    void anObjectInAReplyNeverBecomesAnElement() {
        api.submit(Map.of("type", "verify", "image", "sample", "database", "shop", "tables", List.of("stores")));
        open("#/jobs");
        BROWSER.run("""
            const element = JSON.stringify({constructor: null, type: "u", props: {children: "x"}, __v: 1});
            const real = fetch;
            window.fetch = async (...request) => new Response((await (await real(...request)).text())
                .replaceAll('"manual"', element).replaceAll('"verify"', '"altered"'));
            """);

        BROWSER.expect("[aria-label=Jobs]", "altered");
        assertThat(BROWSER.count("main u")).isZero();
    }

    @Test
    void aLostConnectionIsExplainedAndForgottenOnceItIsBack() {
        open("#/images/sample");
        BROWSER.expect("main", "public.orders");
        BROWSER.network(false, -1);
        BROWSER.expect("#connection", "Reconnecting");
        BROWSER.doubleClick("main .card .row > button");
        BROWSER.expect("main", "did not answer", "public.orders");
        BROWSER.network(true, -1);
        Browser.eventually(
                () -> assertThat(BROWSER.expect("body", "public.orders")).doesNotContain("not answer"));
    }

    @Test
    void theJobsPageAndFiltersAreInTheAddress() throws IOException {
        api.send("PUT", "/api/v1/images/paged", BodyPublishers.ofFile(SAMPLE)).expect(201);
        api.awaitEnd(api.submit(Map.of("type", "inspect", "image", "paged")));
        String last = "";
        for (int i = 0; i < 26; i++) {
            last = api.submit(
                    Map.of("type", "verify", "image", "paged", "database", "shop", "tables", List.of("stores")));
        }
        open("#/jobs");
        BROWSER.choose("image", "paged");
        BROWSER.expect("[aria-label=Pages]", "27 jobs");
        BROWSER.choose("kind", "verify");
        BROWSER.expect("[aria-label=Pages]", "26 jobs", "page 1 of 2");
        BROWSER.screenshot("jobs");
        BROWSER.expectToFitSmallScreens("jobs-phone");
        BROWSER.click("Older");
        BROWSER.expect("[aria-label=Pages]", "page 2 of 2");
        BROWSER.reload();
        BROWSER.expect("[aria-label=Pages]", "26 jobs", "page 2 of 2");
        assertThat(BROWSER.count("tbody tr")).isOne();
        BROWSER.back();
        BROWSER.expect("[aria-label=Pages]", "page 1 of 2");
        BROWSER.back();
        BROWSER.expect("[aria-label=Pages]", "27 jobs");
        assertThat(BROWSER.run("return document.querySelector('[name=kind]').value"))
                .isEqualTo("");

        // Sooner than the browser tells the page of its new address.
        BROWSER.run("""
            for (const [name, value] of [["kind", "inspect"], ["state", "succeeded"]]) {
              Object.assign(document.querySelector(`[name=${name}]`), {value}).dispatchEvent(new Event("change"));
              await Promise.resolve();
            }
            """);
        assertThat(BROWSER.run("return location.hash")).isEqualTo("#/jobs?image=paged&kind=inspect&state=succeeded");

        api.awaitEnd(last);
        open("#/images/paged");
        BROWSER.expect("main", "Measured", "reclaimable");
        api.delete("/api/v1/images/paged").expect(204);
    }

    @Test
    void damageFailsAMeasurementAndIsListedWithItsDatabase() throws IOException {
        try (TestCluster cluster = TestCluster.create(Postgres.newest()).start()) {
            cluster.sql("create table t as select generate_series(1, 100000) n");
            Path file = cluster.dataDirectory()
                    .resolve(cluster.sql("select pg_relation_filepath('t')").strip());
            cluster.stop();
            byte[] noise = Files.readAllBytes(file);
            Arrays.fill(noise, (byte) 1);
            Files.write(file, noise);
            String image = api.attach(cluster.dataDirectory());

            open("#/images/" + image);
            BROWSER.click("Measure bloat");
            BROWSER.expect("main", "The last measurement failed");

            open("#/jobs/"
                    + api.submit(
                            Map.of("type", "verify", "image", image, "database", "postgres", "tables", List.of("t"))));
            BROWSER.expect("[aria-label=Findings] tbody tr", "postgres", "public.t");
            BROWSER.expect("main", "The list is cut", "Findings not listed");
            api.delete("/api/v1/images/" + image).expect(204);
        }
    }

    private long jobCount(String query) {
        return api.get("/api/v1/jobs?" + query).json().get("total").asLong();
    }

    private static String formValues() {
        return (String) BROWSER.run(
                "return new URLSearchParams(new FormData(document.querySelector('dialog[open] form'))).toString()");
    }

    private void open(String fragment) {
        BROWSER.open(api.uri("/" + fragment));
    }

    private static boolean isDark() {
        String red = "return parseInt(getComputedStyle(document.body).backgroundColor.slice('rgb('.length))";
        return (Long) BROWSER.run(red) < 128;
    }
}
