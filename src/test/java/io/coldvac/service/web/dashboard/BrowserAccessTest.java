package io.coldvac.service.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Command;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The rules of access as a real browser meets them. */
class BrowserAccessTest {
    @AutoClose
    private static final TestService GUARDED = TestService.start(
            "coldvac.access.operate-token=operate",
            "coldvac.access.read-token=look",
            "coldvac.upload.allow-analyze=true",
            "coldvac.recovery.binaries=" + Postgres.newest().binDirectory());

    @AutoClose
    private static final Browser BROWSER = new Browser();

    @Test
    void theReadTokenIsSaidToBeOneAndSigningOutForgetsIt() {
        BROWSER.open(GUARDED.api().uri("/#/images/sample"));
        useToken("wrong");
        BROWSER.expect("form", "not one of this service's");
        useToken(" look ");
        BROWSER.expect("body", "read-only", "public.orders");
        assertThat(BROWSER.run(
                        "return [...document.querySelectorAll('main button:disabled')].map(it => it.innerText).join()"))
                .asString()
                .contains("Delete", "Download", "Start a job", "Measure bloat", "Vacuum");

        BROWSER.click("Sign out");
        assertThat(BROWSER.expect("main", "Sign in")).doesNotContain("public.orders");
        assertThat(BROWSER.run("return sessionStorage.length")).isEqualTo(0L);
        assertThat(BROWSER.errors()).isEmpty();
    }

    @Test
    void aBaseBackupIsRecoveredMeasuredShrunkAndDownloaded() {
        BROWSER.open(GUARDED.api().uri("/"));
        useToken("operate");
        try (TestCluster server = TestCluster.create(Postgres.newest()).start()) {
            server.sql("create table t as select generate_series(1, 20000) n, repeat('x', 200) pad");
            server.sql("create index on t (n); delete from t where n % 10 > 0");
            // An index that is far larger than it need be, on a table with no waste.
            server.sql("""
                create table "it's ""<b>" as select generate_series(1, 20000) n;
                create index loose on "it's ""<b>" (n) with (fillfactor = 10);
                alter index loose reset (fillfactor)
                """);
            Path backup = server.directory().resolve("backup");
            server.tool("pg_basebackup", "-D", backup, "-Ft", "-Z", "gzip:1", "-c", "fast", "--no-sync");
            BROWSER.click("Upload…");
            BROWSER.fill("[name=name]", "nightly");
            BROWSER.fill("[name=archive]", backup.resolve("backup_manifest") + "\n" + backup.resolve("base.tar.gz"));
            BROWSER.click("Have PostgreSQL recover it, if it is a backup or has crashed");
            BROWSER.click("Upload");
            BROWSER.expect(".notice", "It lacks pg_wal.tar");
            BROWSER.click("Add files…");
            BROWSER.fill("[name=archive]", backup.resolve("backup_manifest") + "\n" + backup.resolve("pg_wal.tar.gz"));
            BROWSER.screenshot("backup");
            BROWSER.click("Add");
            BROWSER.expect(".notice", "Press “Recover…”");
            BROWSER.click("Recover…");
        }
        BROWSER.click("Recover");
        BROWSER.click("Measure bloat");
        BROWSER.expect("[aria-label=Bloat] tbody tr", "public.t", "Shrink");

        BROWSER.click("Reindex…");
        BROWSER.expect("dialog", "Advice for public.\"it's \"\"<b>\"", "REINDEX INDEX public.loose;");
        BROWSER.screenshot("reindex");
        BROWSER.click("Close");

        BROWSER.tabTo("Shrink public.t");
        BROWSER.press(Keys.ENTER);
        BROWSER.expect("dialog", "standbys");
        assertThat(BROWSER.count("[name=wal]:invalid")).isOne();
        BROWSER.screenshot("shrink");
        BROWSER.tabTo("Write no WAL");
        BROWSER.press(Keys.SPACE, Keys.ENTER);
        BROWSER.expect("main", "Shrink of public.t", "succeeded", "moving rows");
        BROWSER.expect("[aria-label=Indexes]", "Shrank by", "kB");
        BROWSER.expect("[aria-label='Left for the server']", "ANALYZE");
        BROWSER.screenshot("shrunk");

        BROWSER.click("nightly");
        BROWSER.click("Vacuum…");
        BROWSER.click("Analyze: have PostgreSQL gather statistics");
        BROWSER.click("Start");
        BROWSER.expect("main", "analyze=true", "succeeded", "Analyzed\n1 table");
        BROWSER.click("Jobs");
        for (String kind : List.of("shrink", "vacuum")) {
            BROWSER.choose("kind", kind);
            BROWSER.expect("[aria-label=Pages]", "1 job ");
            BROWSER.expect("[aria-label=Jobs] tbody tr", kind);
        }

        BROWSER.click("Images");
        BROWSER.click("nightly");
        BROWSER.expect("main", "outdated", "no longer hold");
        BROWSER.click("Download…");
        BROWSER.click("Download");
        assertThat(Command.of("tar", "-tf", BROWSER.download("nightly.tar.zst")).output())
                .contains("global/pg_control")
                .doesNotContain("backup_label\n");
        BROWSER.click("Delete…");
        BROWSER.click("Delete");
        assertThat(BROWSER.expect("[aria-label=Images]", "sample")).doesNotContain("nightly");
        BROWSER.click("Sign out");
        assertThat(BROWSER.errors()).isEmpty();
    }

    @Test
    void swaggerUiSendsTheTokenThatItIsGiven() {
        BROWSER.open(GUARDED.api().uri("/swagger-ui.html"));
        BROWSER.click("Authorize");
        BROWSER.fill(".auth-container input", "look");
        BROWSER.press(Keys.ENTER);
        BROWSER.click("Close");
        BROWSER.expect("#operations-Images-listImages", "/api");
        BROWSER.run("document.querySelector('#operations-Images-listImages button').click()");
        BROWSER.click("Execute");

        BROWSER.expect(".live-responses-table", "200", "\"sample\"");
        assertThat(BROWSER.errors()).isEmpty();
    }

    @Test
    void withoutTokensAPageOnAnotherPortStartsNoJob() throws IOException {
        ApiClient api = TestService.shared().api();
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        other.createContext("/", exchange -> {
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, 0);
            exchange.close();
        });
        other.start();
        try {
            String verifyJobs = "/api/v1/jobs?type=verify&image=sample";
            long before = api.get(verifyJobs).json().get("total").asLong();
            // Plain text needs no preflight, so the browser does send it.
            String post = """
                const body = JSON.stringify({type: "verify", image: "sample", database: "shop", tables: ["stores"]});
                return fetch(arguments[0], {method: "POST", mode: "no-cors", body}).then(() => "", () => "");
                """;

            BROWSER.open(URI.create("http://127.0.0.1:" + other.getAddress().getPort()));
            BROWSER.run(post, api.uri("/api/v1/jobs").toString());
            assertThat(api.get(verifyJobs).json().get("total").asLong()).isEqualTo(before);
            assertThat(BROWSER.errors()).isNotEmpty();

            BROWSER.open(api.uri("/"));
            BROWSER.run(post, api.uri("/api/v1/jobs").toString());
            assertThat(api.get(verifyJobs).json().get("total").asLong()).isEqualTo(before + 1);
        } finally {
            other.stop(0);
        }
    }

    private static void useToken(String token) {
        BROWSER.fill("[name=token]", token);
        BROWSER.click("Sign in");
    }
}
