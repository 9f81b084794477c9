package io.coldvac.helm;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.service.web.ApiClient;
import io.coldvac.testing.Daemon;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.TestCluster;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The jar, started with the very environment and arguments that the installed chart gives its container. */
class ChartIT {
    @AutoClose
    private static ControlPlane kubernetes;

    @AutoClose
    private final Scratch image = Scratch.create();

    @AutoClose
    private final TestCluster cluster = TestCluster.create(Postgres.newest());

    private final Release release = new Release(kubernetes);
    private final int port = Tools.freePort();
    private final ApiClient api = new ApiClient(port);

    @BeforeAll
    static void startKubernetes() throws IOException, GeneralSecurityException {
        kubernetes = new ControlPlane();
    }

    @BeforeEach
    void leaveDeadRows() {
        cluster.start().sql("""
            create table t (n int primary key);
            insert into t select generate_series(1, 3000);
            delete from t where n % 3 = 0
            """);
        cluster.stop();
    }

    @Test
    void theDefaultServicePassesItsProbesAndVacuumsAnAttachedClaim() throws IOException {
        release.apply(serviceValues() + "settings: {spring.application.name: from-the-chart}");

        try (Daemon service = startService()) {
            assertThat(service.log()).contains("from-the-chart");
            api.get("/api/v1/images").expect(401);
            api.get(
                            "/actuator/prometheus",
                            bearer(release.secret("coldvac", "read-token").orElseThrow()))
                    .expect(200);
            vacuum(service, bearer(release.secret("coldvac", "operate-token").orElseThrow()));
        }
        assertVacuumed();
    }

    @Test
    void aReplicaKeepsItsJobsInTheExternalDatabase() throws IOException {
        try (TestCluster store = TestCluster.create(Postgres.newest())) {
            String url = store.listenOnLoopback().replaceFirst("\\?.*", "");
            Files.writeString(
                    store.dataDirectory().resolve("pg_hba.conf"),
                    "local all all trust\nhost all coldvac 127.0.0.1/32 scram-sha-256\n");
            store.start().sql("create role coldvac login password 'p@ss word'; grant all on schema public to coldvac");
            release.createSecret("mine", Map.of("password", "p@ss word", "operate-token", "from-a-file\n"));
            release.apply(serviceValues() + """
                replicas: 2
                access: {existingSecret: mine}
                externalDatabase: {url: "%s", existingSecret: mine}
                """.formatted(url));

            try (Daemon service = startService()) {
                String job = vacuum(service, bearer("from-a-file"));
                assertThat(store.tool("pg_dump", "--data-only")).contains(job);
            }
        }
        assertVacuumed();
    }

    @Test
    void theOneShotJobVacuumsItsClaim() throws IOException {
        release.apply(owner() + """
            job: {enabled: true, existingClaim: pgdata, mountPath: "%s", dataDirectory: data, args: [--all, --freeze]}
            """.formatted(cluster.directory()));

        assertThat(Container.command(release, release.jobPod(), image).output()).contains("public.t");
        assertVacuumed();
    }

    private String owner() throws IOException {
        Path data = cluster.dataDirectory();
        return "runAsUser: %s\nrunAsGroup: %s\n"
                .formatted(Files.getAttribute(data, "unix:uid"), Files.getAttribute(data, "unix:gid"));
    }

    private String serviceValues() throws IOException {
        Path home = ServerAccount.give(Files.createDirectory(image.resolve("home")));
        return owner() + """
            containerPort: %d
            persistence: {existingClaim: home, mountPath: "%s"}
            attach: [{claim: pgdata, mountPath: "%s"}]
            """.formatted(port, home, cluster.directory());
    }

    private Daemon startService() throws IOException {
        JsonNode pod = release.servicePod();
        assertThat(pod.at("/containers/0/ports/0/containerPort").asInt()).isEqualTo(port);
        Daemon service = Daemon.start(Container.command(release, pod, image));
        for (String probe : List.of("startup", "readiness", "liveness")) {
            String path =
                    pod.at("/containers/0/" + probe + "Probe/httpGet/path").asString();
            service.await(() -> api.get(path).status() == 200);
        }
        return service;
    }

    private String vacuum(Daemon service, String[] token) {
        api.post(
                        "/api/v1/images",
                        Map.of("name", "claim", "path", cluster.dataDirectory().toString()),
                        token)
                .expect(201);
        Map<String, ?> request = Map.of("image", "claim", "database", "postgres", "tables", List.of("t"));
        String id = api.post("/api/v1/jobs", request, token)
                .expect(202)
                .json()
                .get("id")
                .asString();
        String path = "/api/v1/jobs/" + id;
        service.await(() -> !api.get(path, token).json().get("state").asString().matches("queued|running"));

        JsonNode job = api.get(path, token).json();
        assertThat(job.at("/result/relations/0/tuplesRemoved").asInt(0))
                .as("%s", job)
                .isEqualTo(1000);
        return id;
    }

    private void assertVacuumed() {
        assertThat(cluster.start().sql("""
                    create extension pgstattuple;
                    select tuple_count, dead_tuple_count from pgstattuple('t');
                    select relallvisible = relpages from pg_class where relname = 't'
                    """)).isEqualTo("2000|0\nt");
    }

    private static String[] bearer(String token) {
        return new String[] {"Authorization", "Bearer " + token};
    }
}
