package io.coldvac.service.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProblemsTest {
    private final ApiClient api = TestService.shared().api();

    @Test
    void anUnknownRouteIsAProblemWhateverTheClientAccepts() {
        assertThat(api.get("/api/v1/nothing", "Accept", "text/html").problem(404, "not_found"))
                .contains("GET /api/v1/nothing");
    }

    @Test
    void aWrongMethodNamesTheRightOnes() {
        ApiClient.Reply reply = api.delete("/actuator/health");
        assertThat(reply.problem(405, "method_not_allowed")).contains("GET");
        assertThat(reply.header("Allow")).contains("GET");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api/v1/jobs/%zz", "/api/v1/jobs/{id}", "/api/v1/jobs/a%00b"})
    void aMalformedUrlIsAProblemToo(String target) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), api.uri("/").getPort())) {
            String request = "GET " + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.US_ASCII));
            assertThat(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .startsWith("HTTP/1.1 400")
                    .contains("application/problem+json", "\"code\":\"invalid_request\"");
        }
    }
}
