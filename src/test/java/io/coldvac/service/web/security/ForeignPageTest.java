package io.coldvac.service.web.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Command;
import io.coldvac.testing.Tools;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockFilterChain;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;

/** A service without tokens, and the headers that a browser adds for a page that is not ours. */
class ForeignPageTest {
    private static final String DATA = "/actuator/info";

    private final ApiClient api = TestService.shared().api();

    @ParameterizedTest
    @CsvSource({
        "Origin, https://other.example",
        "Origin, null",
        "Origin, http://127.0.0.1:1",
        "Origin, http://localhost.other.example",
        "Referer, https://other.example/page",
        "Sec-Fetch-Site, cross-site",
        "Sec-Fetch-Site, same-site"
    })
    void anotherOriginCanNeitherStartAJobNorReadAnImage(String header, String value) {
        var form = BodyPublishers.ofString("{\"image\": \"sample\"}");
        assertThat(api.send("POST", "/api/v1/jobs", form, header, value, "Content-Type", "text/plain")
                        .problem(403, "forbidden"))
                .contains("another origin");
        api.get("/api/v1/images/sample/archive", header, value).problem(403, "forbidden");
        api.get("/v3/api-docs", header, value).expect(200);
    }

    @Test
    void ourOwnPagesPass() {
        String origin = api.uri("").toString();
        var reply = api.get(DATA, "Origin", origin, "Referer", origin + "/?x#y", "Sec-Fetch-Site", "same-origin");
        assertThat(reply.expect(200).header("Content-Security-Policy")).contains("frame-ancestors 'none'");
        assertThat(reply.header("Access-Control-Allow-Origin")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rebound.example", "localhost.rebound.example:8080", "127.0.0.1.rebound.example"})
    void anotherHostNameGetsOnlyTheProbes(String host) {
        assertThat(statusUnder(host, DATA)).isEqualTo("403");
        assertThat(statusUnder(host, "/actuator/health/liveness")).isEqualTo("200");
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "LocalHost:9999", "localhost.:80", "127.0.0.1:8080", "[::1]:8080", "[::1]"})
    void everySpellingOfLoopbackPasses(String host) {
        assertThat(statusUnder(host, DATA)).isEqualTo("200");
    }

    @ParameterizedTest
    @CsvSource({
        "false, vacuum.example:443, https://vacuum.example:443, 200",
        "false, 127.0.0.1:8080,     https://Vacuum.example,     200",
        "false, other.example,      http://other.example,       403",
        "true,  other.example,      http://other.example,       200",
        "true,  other.example,      http://third.example,       403"
    })
    void theOperatorCanNameFurtherHosts(boolean anyHost, String host, String origin, int status) throws Exception {
        var request = new MockHttpServletRequest("POST", "/api/v1/jobs");
        request.addHeader("Host", host);
        request.addHeader("Origin", origin);
        var response = new MockHttpServletResponse();

        new ForeignPageFilter(new HostNames(List.of("vacuum.example")), anyHost)
                .doFilter(request, response, new MockFilterChain());

        assertThat(response.getStatus()).isEqualTo(status);
    }

    /** Through curl, because Java's client does not let its caller set Host. */
    private String statusUnder(String host, String path) {
        return Command.of(Tools.program("curl"), "-s", "--noproxy", "*", "-o", "/dev/null", "-w", "%{http_code}")
                .with("-H", "Host: " + host, "-H", "X-Forwarded-Host: localhost", api.uri(path))
                .output();
    }
}
