package io.coldvac.service.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Talks to a service on loopback. A body is sent as it stands if it is a string, and as JSON otherwise. */
public final class ApiClient {
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    private final int port;

    public ApiClient(int port) {
        this.port = port;
    }

    /** A reply, read whole. */
    public static final class Reply {
        private final HttpResponse<byte[]> response;

        Reply(HttpResponse<byte[]> response) {
            this.response = response;
        }

        public int status() {
            return response.statusCode();
        }

        public HttpHeaders headers() {
            return response.headers();
        }

        public String header(String name) {
            return headers().firstValue(name).orElse("");
        }

        public byte[] bytes() {
            return response.body();
        }

        public String text() {
            return new String(bytes(), StandardCharsets.UTF_8);
        }

        public JsonNode json() {
            return JsonMapper.shared().readTree(bytes());
        }

        /** Fails with the body in the message unless the status is the expected one. */
        public Reply expect(int status) {
            assertThat(status()).as(this::text).isEqualTo(status);
            return this;
        }

        /** Asserts that this is a problem document with that status and code, and returns its detail. */
        public String problem(int status, String code) {
            expect(status);
            assertThat(header("Content-Type")).startsWith("application/problem+json");
            assertThat(json().path("code").asString()).as(this::text).isEqualTo(code);
            return json().path("detail").asString();
        }
    }

    public URI uri(String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }

    public Reply get(String path, String... headers) {
        return send("GET", path, BodyPublishers.noBody(), headers);
    }

    public Reply delete(String path, String... headers) {
        return send("DELETE", path, BodyPublishers.noBody(), headers);
    }

    public Reply post(String path, Object body, String... headers) {
        return sendJson("POST", path, body, headers);
    }

    public Reply put(String path, Object body, String... headers) {
        return sendJson("PUT", path, body, headers);
    }

    public Reply patch(String path, Object body, String... headers) {
        return sendJson("PATCH", path, body, headers);
    }

    /** Sends exactly this body and these headers, given as name, value, name, value. */
    public Reply send(String method, String path, BodyPublisher body, String... headers) {
        return new Reply(exchange(request(path, headers).method(method, body), BodyHandlers.ofByteArray()));
    }

    /** A GET whose body is handed over as it arrives. */
    public <T> HttpResponse<T> stream(String path, HttpResponse.BodyHandler<T> handler, String... headers) {
        return exchange(request(path, headers), handler);
    }

    /** Attaches a data directory under a new name and returns that name. */
    public String attach(Path dataDirectory) {
        String name = "image-" + UUID.randomUUID();
        post("/api/v1/images", Map.of("name", name, "path", dataDirectory.toString()))
                .expect(201);
        return name;
    }

    /** Submits a job and returns its id. */
    public String submit(Object job) {
        return post("/api/v1/jobs", job).expect(202).json().get("id").asString();
    }

    public JsonNode job(String id) {
        return get("/api/v1/jobs/" + id).expect(200).json();
    }

    /** Polls until the job has ended, in whatever state, and returns it. */
    public JsonNode awaitEnd(String id) {
        return await(id, ApiClient::hasEnded);
    }

    public JsonNode awaitSuccess(String id) {
        return await(id, job -> job.get("state").asString().equals("succeeded"));
    }

    /** Polls until the job is vacuuming a table, and so has fenced its image. */
    public JsonNode awaitWork(String id) {
        return await(id, job -> !job.at("/progress/tables").isEmpty());
    }

    /** Polls until the job meets the condition, and fails if it ends without. */
    public JsonNode await(String id, Predicate<JsonNode> condition) {
        JsonNode seen = Awaitility.await("job " + id)
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread()
                .until(() -> job(id), job -> condition.test(job) || hasEnded(job));
        assertThat(condition.test(seen)).as("the job ended as %s", seen).isTrue();
        return seen;
    }

    private static boolean hasEnded(JsonNode job) {
        return !job.get("state").asString().matches("queued|running");
    }

    private Reply sendJson(String method, String path, Object body, String... headers) {
        String text = body instanceof String given ? given : JsonMapper.shared().writeValueAsString(body);
        HttpRequest.Builder request = request(path, headers)
                .setHeader("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(text));
        return new Reply(exchange(request, BodyHandlers.ofByteArray()));
    }

    private HttpRequest.Builder request(String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri(path)).timeout(PATIENCE);
        return headers.length == 0 ? request : request.headers(headers);
    }

    private static <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler) {
        try {
            return HTTP.send(request.build(), handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
