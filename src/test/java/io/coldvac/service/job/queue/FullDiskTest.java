package io.coldvac.service.job.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.job.Bloat;
import io.coldvac.testing.Command;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.TestCluster;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The disk under the home fills while one job runs and another waits. */
class FullDiskTest {
    private static final String JOBS = "/api/v1/jobs";

    @AutoClose
    private final Scratch scratch = Scratch.create();

    @AutoClose
    private final TestCluster cluster = Bloat.copy();

    private final Path home = scratch.resolve("home");

    @AutoClose
    private final ServiceProcess service = new ServiceProcess("full", home);

    private final ApiClient api = service.api();

    @Test
    void aFileSystemThatIsFull() throws IOException {
        Files.createDirectory(home);
        // Root must keep its own users, since the cluster's files belong to another.
        String namespaces = Command.of("id", "-u").output().strip().equals("0") ? "-m" : "-Urm";
        service.under(
                        Tools.program("unshare").toString(),
                        namespaces,
                        "sh",
                        "-c",
                        "mount -t tmpfs -o size=16m home \"$0\" && exec \"$@\"",
                        "" + home)
                .start();
        String image = api.attach(cluster.dataDirectory());
        List<String> jobs = oneRunningAndOneQueued(image);
        Path filler = Path.of("/proc/" + service.pid() + "/root" + home, "filler");
        assertThatIOException().isThrownBy(() -> {
            try (OutputStream out = Files.newOutputStream(filler)) {
                out.write(new byte[16 << 20]);
            }
        });

        api.get("/actuator/health/readiness").expect(503);
        Path tar = scratch.resolve("late.tar");
        Command.of("tar", "-C", cluster.dataDirectory(), "-cf", tar, "PG_VERSION", "global")
                .output();
        api.send("PUT", "/api/v1/images/late", BodyPublishers.ofFile(tar)).problem(507, "disk_full");
        goesOnWithoutRoom(image, jobs);

        Files.delete(filler);
        recovers(image, jobs);
    }

    /** Every write fails, and giving up the reserve does not help, as when another process takes what is freed. */
    @Test
    void aStoreThatCannotBeWrittenAtAll() {
        String image = service.start().api().attach(cluster.dataDirectory());
        List<String> jobs = oneRunningAndOneQueued(image);
        // H2's first two blocks are its header. The log stays below the limit too, unless it is flooded.
        limitFileSize("8192");

        goesOnWithoutRoom(image, jobs);

        limitFileSize("unlimited");
        recovers(image, jobs);
        List<JsonNode> before = jobs.stream().map(api::job).toList();
        service.kill();
        service.start();
        assertThat(jobs.stream().map(api::job)).containsExactlyElementsOf(before);
    }

    private void limitFileSize(String bytes) {
        Command.of(Tools.program("prlimit"), "--pid=" + service.pid(), "--fsize=" + bytes + ":")
                .output();
    }

    /** The first only reads, so it needs no room of its own. */
    private List<String> oneRunningAndOneQueued(String image) {
        String running = api.submit(Bloat.slowJob(image, "type", "inspect"));
        api.await(running, job -> job.get("state").asString().equals("running"));
        return List.of(running, api.submit(Bloat.job(image, "t0")));
    }

    private void goesOnWithoutRoom(String image, List<String> jobs) {
        for (int i = 0; i < 20; i++) {
            assertThat(api.post(JOBS, Bloat.job(image, "t1")).problem(507, "disk_full"))
                    .contains("coldvac.home is full")
                    .doesNotContain("coldvac_job");
        }
        api.get("/actuator/health/readiness").expect(503);
        api.get("/actuator/health/liveness").expect(200);
        Bloat.unthrottle(api, jobs.getFirst());
        api.awaitSuccess(jobs.getFirst());
        service.awaitLog("no room");
        assertThat(api.job(jobs.getLast()).get("state").asString()).isEqualTo("queued");
    }

    private void recovers(String image, List<String> jobs) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .until(() -> api.get("/actuator/health/readiness").status() == 200);
        assertThat(jobs.stream()
                        .map(id -> api.awaitSuccess(id)
                                .at("/result/relations/0/name")
                                .asString()))
                .containsExactly("public.big", "public.t0");
        api.awaitSuccess(api.submit(Bloat.job(image, "t1")));
        assertThat(api.get(JOBS).json().get("jobs"))
                .as("the accepted jobs alone")
                .hasSize(3);
        assertThat(service.log()).containsOnlyOnce("no room").doesNotContain("Exception", "ERROR");
    }
}
