package io.coldvac.helm;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Command;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.ServerAccount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Does a kubelet's part for one pod: the Dockerfile's entry point and environment, then the pod's own environment,
 * arguments and user, and nothing else. Volumes are not mounted, so the tests set mount paths that exist.
 */
final class Container {
    private static final Path DOCKERFILE = Path.of("src/main/docker/Dockerfile");

    private Container() {}

    static Command command(Release release, JsonNode pod, Scratch image) throws IOException {
        JsonNode container = pod.at("/containers/0");
        assertThat(container.has("command"))
                .as("the entry point is the image's")
                .isFalse();
        Command command = Command.of(asUser(pod.get("securityContext")))
                .with(entryPoint(image).toArray())
                .with(container
                        .path("args")
                        .valueStream()
                        .map(JsonNode::asString)
                        .toArray())
                .in(image.path());

        Map<String, String> environment = command.builder().environment();
        environment.clear();
        for (String variable : instructions("ENV")) {
            environment.put(variable.split("=", 2)[0], variable.split("=", 2)[1].replace("\"", ""));
        }
        for (JsonNode variable : container.path("env")) {
            valueOf(variable, release)
                    .ifPresent(value -> environment.put(variable.get("name").asString(), value));
        }
        return command;
    }

    private static Optional<String> valueOf(JsonNode variable, Release release) {
        if (variable.has("value")) {
            return Optional.of(variable.get("value").asString());
        }
        JsonNode reference = variable.at("/valueFrom/secretKeyRef");
        Optional<String> value = release.secret(
                reference.get("name").asString(), reference.get("key").asString());
        assertThat(value.isPresent() || reference.path("optional").asBoolean(false))
                .as("%s", reference)
                .isTrue();
        return value;
    }

    private static List<String> asUser(JsonNode securityContext) {
        return ServerAccount.testsRunAsRoot()
                ? List.of(
                        "setpriv",
                        "--reuid=" + securityContext.get("runAsUser"),
                        "--regid=" + securityContext.get("runAsGroup"),
                        "--clear-groups")
                : List.of();
    }

    /** With a copy of the launcher's directory in place of the image's. */
    private static List<String> entryPoint(Scratch image) throws IOException {
        String[] copy = instructions("COPY").getFirst().split(" ", 2);
        Path built = Path.of("target", copy[0]).toAbsolutePath();
        assertThat(built)
                .as("the launcher, which \"./mvnw verify\" builds first")
                .exists();
        Path local = Files.createDirectories(image.resolve("opt")).resolve(copy[0]);
        if (!Files.exists(local)) {
            Command.of("cp", "-Rp", built, local).output();
        }
        return JsonMapper.shared()
                .readTree(instructions("ENTRYPOINT").getFirst())
                .valueStream()
                .map(word -> word.asString().replace(copy[1], local.toString()))
                .toList();
    }

    private static List<String> instructions(String keyword) throws IOException {
        return Files.readAllLines(DOCKERFILE).stream()
                .filter(line -> line.startsWith(keyword + " "))
                .map(line -> line.substring(keyword.length() + 1))
                .toList();
    }
}
