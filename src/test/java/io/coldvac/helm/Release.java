package io.coldvac.helm;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.testing.Command;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/** The chart in a namespace of its own, and its resources as the API server holds them. */
final class Release {
    private static final AtomicInteger NEXT = new AtomicInteger();

    private final ControlPlane kubernetes;
    private final String namespace = "test-" + NEXT.incrementAndGet();

    Release(ControlPlane kubernetes) {
        this.kubernetes = kubernetes;
        Map<String, String> labels = Map.of("pod-security.kubernetes.io/enforce", "restricted");
        kubernetes.post("/api/v1/namespaces", Map.of("metadata", Map.of("name", namespace, "labels", labels)));
    }

    /** Installs or upgrades, with values in YAML, and demands success. */
    Release apply(String values) {
        upgrade(values).output();
        return this;
    }

    Command upgrade(String values) {
        return kubernetes
                .helm("upgrade", "--install", "coldvac", "helm/coldvac", "--namespace", namespace, "--values", "-")
                .input(values);
    }

    void uninstall() {
        kubernetes.helm("uninstall", "coldvac", "--namespace", namespace).output();
    }

    /** The resources of one kind, such as {@code apps/v1} and {@code deployments}, that belong to the release. */
    List<JsonNode> all(String apiVersion, String kind) {
        String selector = "?labelSelector=app.kubernetes.io/instance%3Dcoldvac";
        return List.copyOf(
                kubernetes.get(path(apiVersion, kind) + selector).get("items").values());
    }

    JsonNode only(String apiVersion, String kind) {
        List<JsonNode> resources = all(apiVersion, kind);
        assertThat(resources).as(kind).hasSize(1);
        return resources.getFirst();
    }

    JsonNode servicePod() {
        return only("apps/v1", "deployments").at("/spec/template/spec");
    }

    JsonNode jobPod() {
        return only("batch/v1", "jobs").at("/spec/template/spec");
    }

    /** Has the API server judge a pod by the "restricted" Pod Security Standard. */
    void admit(JsonNode pod) {
        kubernetes.post(path("v1", "pods") + "?dryRun=All", Map.of("metadata", Map.of("name", "trial"), "spec", pod));
    }

    void createSecret(String name, Map<String, String> entries) {
        kubernetes.post(path("v1", "secrets"), Map.of("metadata", Map.of("name", name), "stringData", entries));
    }

    Optional<String> secret(String name, String key) {
        return kubernetes
                .get(path("v1", "secrets") + "/" + name)
                .get("data")
                .optional(key)
                .map(value -> new String(Base64.getDecoder().decode(value.asString()), StandardCharsets.UTF_8));
    }

    private String path(String apiVersion, String kind) {
        return "/%s/%s/namespaces/%s/%s"
                .formatted(apiVersion.equals("v1") ? "api" : "apis", apiVersion, namespace, kind);
    }
}
