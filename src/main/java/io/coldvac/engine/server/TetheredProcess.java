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

/** A program that cannot outlive coldvac, not even a kill -9, and neither can what it starts. */
final class TetheredProcess implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration LAST_WORDS = Duration.ofSeconds(5);

    /**
     * The kernel closes our end of the program's input however we end. A shell waits for that, and gives the program a
     * minute to obey each of its signals. It then kills the process group, or the program alone on a system without
     * setsid. To PostgreSQL that is one more crash.
     */
    private static final String WATCH = """
            exec 8<&0
            (
                read line <&8
                for signal in $1; do
                    tries=0
                    while [ $((tries += 1)) -le 600 ] && kill -$signal $$; do sleep 0.1; done
                done
                kill -KILL -$$ || kill -KILL $$
            ) >/dev/null 2>&1 &
            shift
            exec "$@" </dev/null 8<&-
            """;

    private static final String IN_OWN_GROUP = "exec $(command -v setsid) \"$@\"";

    /** How a program is ended before its time. */
    enum Stop {
        /** For one that loses nothing by a crash. */
        KILL(""),
        /** A fast shutdown. A crash would empty the unlogged tables, and backends have process groups of their own. */
        POSTMASTER("INT QUIT"),
        SINGLE_USER("TERM");

        private final String signals;

        Stop(String signals) {
            this.signals = signals;
        }
    }

    private final Process process;
    private final Thread reader;
    private final Stop stop;

    /** @param log gets each line that the program prints */
    TetheredProcess(List<String> command, Map<String, String> environment, Stop stop, Consumer<String> log)
            throws IOException {
        List<String> words = new ArrayList<>(
                List.of("/bin/sh", "-c", IN_OWN_GROUP, "sh", "/bin/sh", "-c", WATCH, "sh", stop.signals));
        words.addAll(command);
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(Path.of("/").toFile()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process started = builder.start();
        this.process = started;
        this.stop = stop;
        this.reader = Thread.ofPlatform().daemon().name("coldvac-server-log").start(() -> read(started, log));
    }

    /** Returns the exit status. {@code check} is called meanwhile, and ends the wait by throwing. */
    int awaitExit(Runnable check) throws IOException {
        while (!endsWithin(POLL)) {
            check.run();
        }
        return process.exitValue();
    }

    /** If so, the log is complete. */
    boolean endsWithin(Duration time) throws IOException {
        try {
            if (!process.waitFor(time)) {
                return false;
            }
            process.getOutputStream().close();
            reader.join(LAST_WORDS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ColdvacException(
                    ErrorCode.CANCELLED, "PostgreSQL was interrupted. Start the same work again.", e);
        }
    }

    /** Returns once the program has ended. */
    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        if (stop == Stop.KILL) {
            process.destroyForcibly();
        }
        process.onExit().join();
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
