package io.coldvac.engine.server;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs a program that cannot outlive coldvac, not even a kill -9, and neither can what it starts. */
final class TetheredProcess {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration LAST_WORDS = Duration.ofSeconds(5);

    /**
     * The kernel closes our end of the program's input however we end. A shell waits for that, and then kills the
     * process group, or the program alone on a system without setsid. To PostgreSQL that is one more crash.
     */
    private static final String WATCH = """
            exec 8<&0
            (read line <&8; kill -KILL -$$ || kill -KILL $$) >/dev/null 2>&1 &
            exec "$@" </dev/null 8<&-
            """;

    private static final String IN_OWN_GROUP = "exec $(command -v setsid) \"$@\"";

    private TetheredProcess() {}

    /**
     * @param log gets each line that the program prints
     * @param check is called while it runs, and ends it by throwing
     */
    static int run(List<String> command, Map<String, String> environment, Consumer<String> log, Runnable check)
            throws IOException {
        check.run();
        List<String> words =
                new ArrayList<>(List.of("/bin/sh", "-c", IN_OWN_GROUP, "sh", "/bin/sh", "-c", WATCH, "sh"));
        words.addAll(command);
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(Path.of("/").toFile()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        Thread reader = Thread.ofPlatform().daemon().name("coldvac-server-log").start(() -> read(process, log));
        try {
            while (!process.waitFor(POLL)) {
                check.run();
            }
            process.getOutputStream().close();
            reader.join(LAST_WORDS);
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ColdvacException(
                    ErrorCode.CANCELLED, "PostgreSQL was interrupted. Start the same work again.", e);
        } finally {
            process.getOutputStream().close();
            process.destroyForcibly().onExit().join();
        }
    }

    private static void read(Process process, Consumer<String> log) {
        try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                log.accept(line);
            }
        } catch (IOException killed) {
            log.accept("(the rest of the log is lost: " + killed.getMessage() + ")");
        }
    }
}
