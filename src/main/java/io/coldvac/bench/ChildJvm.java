package io.coldvac.bench;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.options.Setting;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** coldvac in a JVM of its own, for what cannot be measured in a warm one: start-up and memory. */
final class ChildJvm {
    private static final long POLL_NANOS = 10_000_000;
    private static final Pattern PEAK_MEMORY = Pattern.compile("VmHWM:\\s*(\\d+) kB");

    private final Bench bench;
    private final Path output;

    /**
     * One run of the command line.
     *
     * @param processMillis from starting the JVM to its exit
     * @param peakBytes the most resident memory, heap and all else
     */
    record Run(double processMillis, double jobMillis, long peakBytes, long heapBytes, long tidStoreBytes) {}

    ChildJvm(Bench bench) {
        this.bench = bench;
        output = bench.directory().resolve("child.out");
    }

    Run vacuum(Path data, String... jvmFlags) throws IOException {
        Path errors = output.resolveSibling("child.err");
        List<String> command = command(jvmFlags);
        command.addAll(List.of("vacuum", data.toString(), "-d", Fixture.DATABASE, "-t", "t", "--json"));
        long start = System.nanoTime();
        Process process = bench.programs()
                .start(new ProcessBuilder(command)
                        .redirectOutput(output.toFile())
                        .redirectError(errors.toFile()));
        long peak = 0;
        while (process.isAlive()) {
            peak = Math.max(peak, peakBytes(process));
            LockSupport.parkNanos(POLL_NANOS);
        }
        double millis = (System.nanoTime() - start) / 1e6;
        if (process.exitValue() != 0) {
            throw new ColdvacException(ErrorCode.IO_ERROR, "The child JVM failed: " + Files.readString(errors));
        }
        JsonNode result = JsonMapper.shared().readTree(output).path("result");
        JsonNode table = result.path("relations").path(0);
        return new Run(
                millis,
                result.path("elapsedMillis").asDouble(),
                peak,
                table.path("pagesBefore").asLong() * Page.BYTES,
                table.path("maxDeadTupleBytes").asLong());
    }

    /** Milliseconds from start to exit of a vacuum with these flags and the benchmark's options. */
    double timeVacuum(Path data, List<String> flags) throws IOException {
        List<String> command = command();
        command.addAll(List.of("vacuum", "--quiet", data.toString()));
        command.addAll(flags);
        bench.variant(Map.of()).canonical().forEach((option, value) -> command.add(Setting.flag(option) + "=" + value));
        long start = System.nanoTime();
        bench.programs().run(command, "");
        return (System.nanoTime() - start) / 1e6;
    }

    /** Starts a service and times each of its first jobs, from the POST to its end. */
    List<Double> serviceJobs(Fixture fixture, int jobs) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path home = bench.directory().resolve("home");
        List<String> command = command();
        command.addAll(List.of(
                "--server.address=127.0.0.1",
                "--server.port=" + port,
                "--coldvac.home=" + home,
                "--coldvac.attach-roots=" + bench.directory()));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        // The caller's job store and tokens are not this service's.
        builder.environment().keySet().removeIf(name -> name.matches("(COLDVAC|SPRING|SERVER)_.*"));
        Process service = bench.programs().start(builder);
        try (HttpClient http =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            URI base = URI.create("http://127.0.0.1:" + port);
            awaitHealth(http, base, service);
            List<Double> millis = new ArrayList<>();
            for (int job = 0; job < jobs; job++) {
                Path data = fixture.freshCopy();
                if (job == 0) {
                    post(http, base.resolve("/api/v1/images"), Map.of("name", "bench", "path", data.toString()));
                }
                long start = System.nanoTime();
                JsonNode ended = post(
                        http,
                        base.resolve("/api/v1/jobs?wait=true"),
                        Map.of("image", "bench", "database", Fixture.DATABASE, "tables", List.of("t")));
                millis.add((System.nanoTime() - start) / 1e6);
                if (!ended.path("state").asString("").equals("succeeded")) {
                    throw new ColdvacException(ErrorCode.IO_ERROR, "The service's job did not succeed: " + ended);
                }
            }
            return millis;
        } finally {
            service.destroy();
            service.onExit().join();
            Trees.delete(home);
        }
    }

    private void awaitHealth(HttpClient http, URI base, Process service) throws IOException {
        HttpRequest probe =
                HttpRequest.newBuilder(base.resolve("/actuator/health")).build();
        while (!http.sendAsync(probe, HttpResponse.BodyHandlers.discarding())
                .handle((reply, _) -> reply != null && reply.statusCode() == 200)
                .join()) {
            if (!service.isAlive()) {
                throw new ColdvacException(
                        ErrorCode.IO_ERROR, "The service did not start: " + Files.readString(output));
            }
            LockSupport.parkNanos(10 * POLL_NANOS);
        }
    }

    private static JsonNode post(HttpClient http, URI uri, Map<String, Object> body) {
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(body)))
                .build();
        return JsonMapper.shared()
                .readTree(http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                        .join()
                        .body());
    }

    /** Starts coldvac the way that this JVM was started: by the launcher, from the jar, or from a class path. */
    private static List<String> command(String... jvmFlags) {
        String launcher = System.getProperty("launcher.path");
        if (launcher != null) {
            String inherited = System.getenv().getOrDefault("JAVA_OPTS", "");
            return new ArrayList<>(
                    List.of("env", "JAVA_OPTS=" + inherited + " " + String.join(" ", jvmFlags), launcher));
        }
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        command.addAll(List.of(jvmFlags));
        String classPath = requireNonNull(System.getProperty("java.class.path"));
        command.addAll(
                classPath.endsWith(".jar") && !classPath.contains(":")
                        ? List.of("-jar", classPath)
                        : List.of(
                                "--add-modules=jdk.incubator.vector",
                                "--enable-native-access=ALL-UNNAMED",
                                "-cp",
                                classPath,
                                "io.coldvac.Main"));
        return command;
    }

    private static long peakBytes(Process process) {
        try {
            Matcher peak = PEAK_MEMORY.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
            return peak.find() ? Long.parseLong(requireNonNull(peak.group(1))) << 10 : 0;
        } catch (IOException justEnded) {
            return 0;
        }
    }
}
