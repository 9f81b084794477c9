package io.coldvac.service.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The rules of access as a real browser meets them. */
class BrowserAccessTest {
    @AutoClose
    private static final TestService GUARDED =
            TestService.start("coldvac.access.operate-token=operate", "coldvac.access.read-token=look");

    @AutoClose
    private static final Browser BROWSER = new Browser();

    @Test
    void theDashboardAsksForATokenAndTheReadTokenStartsNothing() {
        BROWSER.open(GUARDED.api().uri("/#/images/sample"));
        useToken("wrong");
        BROWSER.expect("dialog", "not one of this service's");
        BROWSER.screenshot("token");
        useToken("look");
        BROWSER.expect("main", "public.orders");
        BROWSER.click("Measure dead space");
        BROWSER.expect("main [role=alert]", "Use the operate token");

        BROWSER.click("Change token");
        useToken("operate");
        Browser.eventually(() -> assertThat(BROWSER.count("dialog")).isZero());
        BROWSER.click("Measure dead space");
        BROWSER.expect("[aria-label=Jobs]", "inspect", "succeeded");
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
        BROWSER.click("Use token");
    }
}
