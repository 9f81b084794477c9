package io.coldvac.service.web;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlowClientsTest {
    private static final int CLIENTS = 210;
    private static final int PATIENCE_MILLIS = 30_000;

    private final ApiClient api = TestService.shared().api();
    private final List<Socket> sockets = new ArrayList<>();

    @AutoClose
    private final TestCluster cluster = Bloat.copy();

    @AfterEach
    void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Test
    void stalledUploadsBlockNobody() throws IOException {
        for (int i = 0; i < CLIENTS; i++) {
            Socket upload =
                    send("PUT /api/v1/images/stalled-" + i, "Expect: 100-continue\r\nContent-Length: 99999\r\n\r\n");
            assertThat(statusOn(upload)).isEqualTo("100");
        }
        requireService(api.attach(cluster.dataDirectory()));
    }

    @Test
    void stalledDownloadsBlockNobody() throws IOException {
        String image = api.attach(cluster.dataDirectory());
        for (int i = 0; i < CLIENTS; i++) {
            assertThat(statusOn(send("GET /api/v1/images/" + image + "/archive", "\r\n")))
                    .isEqualTo("200");
        }
        try (TestCluster other = Bloat.copy()) {
            requireService(api.attach(other.dataDirectory()));
        }
    }

    private void requireService(String image) throws IOException {
        for (String probe : List.of("liveness", "readiness")) {
            assertThat(statusOn(send("GET /actuator/health/" + probe, "\r\n"))).isEqualTo("200");
        }
        api.awaitSuccess(api.submit(Bloat.job(image, "t0")));
    }

    /** Closing only its own direction looks the same to the service, and lets the client see the other side close. */
    @ParameterizedTest
    @ValueSource(strings = {"?wait=true", "/report?wait=true", "/events"})
    void theSocketOfAClientThatLeftIsClosedWhileTheJobGoesOn(String route) throws IOException {
        String id = api.submit(Bloat.slowJob(api.attach(cluster.dataDirectory())));
        api.awaitWork(id);
        Socket patient =
                send("GET /api/v1/jobs/" + id + "?wait=true", "Connection: close\r\nContent-Length: 1\r\n\r\n ");
        Socket gone = send("GET /api/v1/jobs/" + id + route, "\r\n");
        gone.shutdownOutput();

        assertThat(gone.getInputStream().readAllBytes()).asString(US_ASCII).doesNotContain("event:end");
        assertThat(api.job(id).get("state").asString()).isEqualTo("running");

        api.post("/api/v1/jobs/" + id + "/cancel", "");
        assertThat(patient.getInputStream().readAllBytes()).asString(US_ASCII).contains("\"state\":\"cancelled\"");
    }

    private Socket send(String request, String rest) throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.connect(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), api.uri("/").getPort()));
        socket.getOutputStream().write((request + " HTTP/1.1\r\nHost: localhost\r\n" + rest).getBytes(US_ASCII));
        return socket;
    }

    private static String statusOn(Socket socket) throws IOException {
        return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), US_ASCII).split(" ", -1)[1];
    }
}
