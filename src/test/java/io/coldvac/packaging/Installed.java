package io.coldvac.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.coldvac.testing.Command;
import io.coldvac.testing.Scratch;
import io.coldvac.testing.ServerAccount;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A launcher outside the checkout, run by an unprivileged user whose whole environment is a PATH without java. */
final class Installed {
    private static final String LOG_CLASSES = "-Xlog:class+load:file=classes::filecount=0";

    private final Path launcher;
    private final Path work;

    Installed(Path launcher, Scratch scratch) throws IOException {
        this.launcher = launcher;
        work = ServerAccount.give(Files.createTempDirectory(scratch.path(), "work"));
        Command.of("sh", "-c", "ln -s \"$(command -v readlink)\" .").in(work).output();
    }

    Command command(String javaOptions, Object... arguments) throws IOException {
        Object uid = Files.getAttribute(work, "unix:uid");
        return Command.of(
                        ServerAccount.testsRunAsRoot()
                                ? List.of("setpriv", "--reuid=" + uid, "--regid=" + uid, "--clear-groups")
                                : List.of())
                .with("env", "-i", "PATH=" + work, "JAVA_OPTS=" + javaOptions, launcher)
                .with(arguments)
                .in(work);
    }

    /** Vacuums a fresh copy of the sample, and returns the JVM's lines on the classes that it loaded. */
    List<String> vacuumSample(String javaOptions) throws IOException {
        Path data = Files.createTempDirectory(work, "sample");
        Command.of(
                        "tar",
                        "-xf",
                        Path.of("src/main/resources/sample/shop.tar.zst").toAbsolutePath(),
                        "-C",
                        data)
                .output();
        Command.of("chown", "-R", "--reference", work, data).output();

        Command.Result result = command(
                        LOG_CLASSES + " " + javaOptions, "vacuum", "--json", "-d", "shop", "-t", "orders", data)
                .run();

        assertThat(result.err().lines()).allMatch(line -> line.startsWith("coldvac: "));
        assertThat(result.out()).startsWith("{\"state\":\"succeeded\"").contains("public.orders");
        return Files.readAllLines(work.resolve("classes"));
    }

    static void assertCacheIsUsed(List<String> classes) {
        Stream.of(" tools.jackson.databind.ObjectMapper ", " io.coldvac.engine.vacuum.Vacuum ")
                .forEach(name -> assertThat(classes)
                        .filteredOn(line -> line.contains(name))
                        .singleElement()
                        .asString()
                        .contains("shared objects file"));
    }

    /** Has the service start from its cache and vacuum its sample, and stops it with SIGTERM. */
    void assertServes() throws IOException {
        int port = Tools.freePort();
        Path log = work.resolve("service.log");
        Process service = command("-XX:TieredStopAtLevel=1 " + LOG_CLASSES, "--server.port=" + port)
                .builder()
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try (HttpClient http =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            HttpRequest job = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/api/v1/jobs?wait=true"))
                    .POST(HttpRequest.BodyPublishers.ofString(
                            "{\"image\": \"sample\", \"database\": \"shop\", \"tables\": [\"orders\"]}"))
                    .build();
            String reply = await().atMost(Duration.ofMinutes(3))
                    .failFast(() -> assertThat(service.isAlive())
                            .as(Files.readString(log))
                            .isTrue())
                    .ignoreExceptionsInstanceOf(IOException.class)
                    .until(
                            () -> http.send(job, HttpResponse.BodyHandlers.ofString())
                                    .body(),
                            _ -> true);

            assertThat(reply).contains("\"succeeded\"");
            assertThat(service.info().command().orElseThrow()).endsWith("/java");
        } finally {
            service.destroy();
            service.onExit().join();
        }
        assertThat(Files.readString(log)).doesNotContain("WARNING", "checksums will be slower");
        assertCacheIsUsed(Files.readAllLines(work.resolve("classes")));
    }
}
