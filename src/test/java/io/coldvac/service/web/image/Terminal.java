package io.coldvac.service.web.image;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.TestService;
import io.coldvac.testing.Command;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import io.coldvac.testing.Tools;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A user's shell in a directory of its own, with real tar, zip and curl, and {@code $IMAGES} set to the route. */
final class Terminal implements AutoCloseable {
    private final Scratch scratch = Scratch.create();
    private final TestService service;
    private final Map<String, String> environment = new HashMap<>();

    Terminal(TestService service) {
        this.service = service;
        String tools = Stream.of("curl", "zip", "zstd", "lz4")
                .map(tool -> Tools.directory(tool).toString())
                .collect(Collectors.joining(":"));
        environment.put("PATH", tools + ":" + System.getenv("PATH"));
        environment.put("no_proxy", "127.0.0.1");
        environment.put("IMAGES", service.api().uri("/api/v1/images").toString());
    }

    /** What curl got back. */
    record Reply(int status, JsonNode json) {
        JsonNode expect(int expected) {
            assertThat(status).as(json::toString).isEqualTo(expected);
            return json;
        }

        /** Returns the problem's text. */
        String problem(int expected, String code) {
            assertThat(expect(expected).path("code").asString())
                    .as(json::toString)
                    .isEqualTo(code);
            return json.path("detail").asString();
        }
    }

    static String newName() {
        return "image-" + UUID.randomUUID();
    }

    Terminal set(String variable, Object value) {
        environment.put(variable, value.toString());
        return this;
    }

    Path resolve(String name) {
        return scratch.resolve(name);
    }

    String run(String script) {
        return Command.of("sh", "-ec", script)
                .in(scratch.path())
                .environment(environment)
                .output();
    }

    /** Runs a script whose last command is a curl. */
    Reply curl(String script) {
        String status = run(script.strip() + " -sS -o reply.json -w '%{http_code}'");
        return new Reply(Integer.parseInt(status), JsonMapper.shared().readTree(resolve("reply.json")));
    }

    /** Unpacks a download as a new, stopped cluster. */
    TestCluster download(String image, Postgres postgres) {
        TestCluster cluster = TestCluster.empty(postgres);
        set("OUT", cluster.dataDirectory())
                .run("mkdir $OUT; curl -fsS -o download.tar $IMAGES/" + image
                        + "/archive; tar -C $OUT -xpf download.tar");
        return cluster;
    }

    /** Asserts that no upload has left anything in the service's home, as an image or otherwise. */
    void assertNothingLeftOf(String image) {
        assertThat(service.home().resolve("staging")).isEmptyDirectory();
        assertThat(service.home().resolve("images").resolve(image)).doesNotExist();
    }

    @Override
    public void close() {
        scratch.close();
    }
}
