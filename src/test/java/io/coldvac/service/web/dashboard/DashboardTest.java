package io.coldvac.service.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.nio.file.Path;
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
        assertThat(BROWSER.errors()).isEmpty();
    }

    @Test
    void anUploadIsMeasuredVacuumedAndMapped() {
        open("");
        BROWSER.click("Upload…");
        BROWSER.fill("[name=name]", "backup-of-shop");
        BROWSER.fill("[name=archive]", SAMPLE.toString());
        BROWSER.click("Upload");
        BROWSER.expect("main", "backup-of-shop", "ready", "public.orders", "not measured");

        BROWSER.click("Measure dead space");
        Browser.eventually(() -> assertThat(BROWSER.expect("[aria-label=Tables] tbody tr", "public.orders"))
                .doesNotContain("not measured"));
        BROWSER.screenshot("image");

        BROWSER.click("Start a job…");
        BROWSER.click("shop");
        BROWSER.fill("[name=tables]", "orders, customers, products, stores, events");
        BROWSER.screenshot("form");
        BROWSER.click("Start");
        BROWSER.expect("main", "succeeded", "Rows removed", "orders_by_customer", "scanning heap");
        BROWSER.screenshot("result");

        // The sample's orders have a run of deleted rows in the middle, and a dead tail.
        BROWSER.tabTo("Heap before and after");
        BROWSER.expect(".heap-map", "Blocks 0 to", " 0% dead");
        BROWSER.press(Keys.END);
        assertThat(BROWSER.expect(".heap-map", "truncated after")).doesNotContain(" 0% dead");

        BROWSER.click("public.stores");
        BROWSER.expect("[aria-label=Indexes]", "stores_by_location", "gist");
        BROWSER.click("Report");
        BROWSER.expect("pre", "tuples:");
        BROWSER.click("backup-of-shop");
        BROWSER.fill("[name=filter]", "ORDERS");
        assertThat(BROWSER.expect("[aria-label=Tables]", "vacuumed")).doesNotContain("customers");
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
            BROWSER.expect("[aria-label=Workers]", "Leader");
            assertThat(BROWSER.count("[aria-label=Scanned][aria-valuenow=\"100\"]"))
                    .isOne();
            assertThat(BROWSER.count("main img, main b, main .name *")).isZero();
            BROWSER.screenshot("progress");

            BROWSER.tabTo("Retune");
            BROWSER.press(Keys.ENTER);
            BROWSER.fill("[name=maxBytesPerSecond]", "16kB");
            BROWSER.press(Keys.ENTER);
            BROWSER.expect("main", "maxBytesPerSecond=16kB");
            BROWSER.tabTo("Cancel");
            BROWSER.press(Keys.ENTER);
            BROWSER.expect("[role=status]", "cancelled");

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
            BROWSER.fill("[name=path]", cluster.dataDirectory().toString());
            BROWSER.click("Attach");

            BROWSER.expect("main", "crashed", "/recover");
            BROWSER.screenshot("blocked");
            api.delete("/api/v1/images/after-a-crash").expect(204);
            open("#/images/after-a-crash");
            BROWSER.expect(".notice.bad", "after-a-crash");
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
        BROWSER.click("Read calls");
        assertThat(BROWSER.count(".chart .bar > span")).isEqualTo(4);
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

        BROWSER.resize(390, 844);
        BROWSER.expect("main", "Nothing was written");
        assertThat(BROWSER.run("return document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
        BROWSER.screenshot("narrow");
        BROWSER.resize(1280, 860);
    }

    private void open(String fragment) {
        BROWSER.open(api.uri("/" + fragment));
    }

    private static boolean isDark() {
        String red = "return parseInt(getComputedStyle(document.body).backgroundColor.slice('rgb('.length))";
        return (Long) BROWSER.run(red) < 128;
    }
}
