package io.coldvac.service.job.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.Main;
import io.coldvac.service.web.ApiClient;
import io.coldvac.service.web.TestService;
import io.coldvac.testing.Command;
import io.coldvac.testing.Leftovers;
import io.coldvac.testing.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;

/** The service as a process of its own, which can be killed, paused and started again on the same home. */
public final class ServiceProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final String name;
    private final ApiClient api;
    private final List<String> command = new ArrayList<>();
    private final Path log;
    private Process process;

    /** Each setting is {@code name=value}. */
    public ServiceProcess(String name, Path home, String... settings) {
        int port = Tools.freePort();
        this.name = name;
        this.api = new ApiClient(port);
        this.log = home.resolveSibling(name + ".log");
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        // The quick compiler alone, because these processes mostly start.
        Collections.addAll(command, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx512m");
        Collections.addAll(command, "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path"));
        command.add(Main.class.getName());
        List<String> all = new ArrayList<>(
                List.of("server.port=" + port, "coldvac.jobs.replica=" + name, "logging.level.io.coldvac=info"));
        Collections.addAll(all, settings);
        Collections.addAll(command, TestService.arguments(home, all.toArray(String[]::new)));
        Leftovers.register(this);
    }

    /** Has the process started by a program that ends by executing its last arguments. */
    ServiceProcess under(String... wrapper) {
        command.addAll(0, List.of(wrapper));
        return this;
    }

    public long pid() {
        return process.pid();
    }

    String name() {
        return name;
    }

    public ApiClient api() {
        return api;
    }

    /** Starts the process unless it runs, and does not wait for it. */
    ServiceProcess launch() {
        if (process == null || !process.isAlive()) {
            try {
                process = new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                        .start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return this;
    }

    /** Returns once the service and its store answer. */
    public ServiceProcess start() {
        launch();
        Awaitility.await("the start of " + name)
                .atMost(PATIENCE)
                .pollInSameThread()
                .ignoreException(UncheckedIOException.class)
                .failFast(() -> assertThat(process.isAlive()).as(this::log).isTrue())
                .until(() -> api.get("/actuator/health").status() == 200);
        return this;
    }

    /** Sends a signal, such as STOP or CONT. */
    void signal(String signal) {
        Command.of("sh", "-c", "kill -" + signal + " " + process.pid()).output();
    }

    void terminate() {
        process.destroy();
        awaitExit();
    }

    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    int awaitExit() {
        return process.onExit()
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void awaitLog(String text) {
        Awaitility.await(name + " logs " + text).atMost(PATIENCE).until(() -> log().contains(text));
    }

    @Override
    public void close() {
        Leftovers.forget(this);
        if (process != null) {
            kill();
        }
    }
}
