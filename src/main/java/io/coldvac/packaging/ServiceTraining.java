package io.coldvac.packaging;

import io.coldvac.Main;
import io.coldvac.engine.kernel.PageKernels;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The run from which the launcher's {@code lib/train} makes the service's cache: a job on each cluster that it names. */
public final class ServiceTraining {
    private static final List<Map<String, Object>> OPTIONS =
            List.of(Map.of(), Map.of("wal", "none"), Map.of("freeze", true));

    private static final int POLLS = 100;

    private final HttpClient http;
    private final String api;

    private ServiceTraining(HttpClient http, String api) {
        this.http = http;
        this.api = api;
    }

    /** The clusters lie in the working directory, and so will the service's home. */
    public static void main(String[] clusters) throws IOException, InterruptedException {
        // A cache cannot hold the classes of an incubator module.
        System.setProperty(PageKernels.SCALAR, "true");
        int port = freePort();
        Main.main(new String[] {
            "--server.port=" + port, "--coldvac.attach-roots=" + Path.of("").toAbsolutePath()
        });
        try (HttpClient http = HttpClient.newHttpClient()) {
            ServiceTraining training = new ServiceTraining(http, "http://127.0.0.1:" + port + "/api/v1/");
            for (int i = 0; i < clusters.length; i++) {
                training.vacuum(clusters[i], OPTIONS.get(i % OPTIONS.size()));
            }
        } catch (IOException | RuntimeException e) {
            // The service's threads would keep the process alive.
            e.printStackTrace(System.err);
            System.exit(1);
        }
        System.exit(0);
    }

    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    private void vacuum(String cluster, Map<String, Object> options) throws IOException, InterruptedException {
        post(
                "images",
                Map.of(
                        "name",
                        cluster,
                        "path",
                        Path.of(cluster).toAbsolutePath().toString()));
        String job = "jobs/"
                + post("jobs", Map.of("image", cluster, "options", options))
                        .path("id")
                        .asString();
        // The dashboard and most scripts poll.
        for (int poll = 0; poll < POLLS; poll++) {
            send(request(job));
        }
        send(request(job + "?fail=true"));
    }

    private JsonNode post(String path, Map<String, Object> body) throws IOException, InterruptedException {
        return send(request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(body))));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(api + path));
    }

    private JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() >= 300) {
            throw new IOException(reply.uri() + " gave " + reply.statusCode() + ": " + reply.body());
        }
        return JsonMapper.shared().readTree(reply.body());
    }
}
