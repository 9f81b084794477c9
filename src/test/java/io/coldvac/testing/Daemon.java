package io.coldvac.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** A program that runs beside a test, until it is closed or the JVM exits. */
public final class Daemon implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Scratch scratch = Scratch.create();
    private final String name;
    private final Process process;

    private Daemon(Command command) throws IOException {
        name = command.toString();
        process = command.builder()
                .redirectErrorStream(true)
                .redirectOutput(scratch.resolve("log").toFile())
                .start();
        Leftovers.register(this);
    }

    public static Daemon start(Command command) {
        try {
            return new Daemon(command);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for a condition, which may throw until it holds. Fails with the log if the program ends first. */
    public Daemon await(Callable<Boolean> condition) {
        Awaitility.await(name)
                .atMost(PATIENCE)
                .pollInSameThread()
                .ignoreExceptions()
                .until(() -> !process.isAlive() || condition.call());
        assertThat(process.isAlive()).as(() -> name + " has ended:\n" + log()).isTrue();
        return this;
    }

    /** Asks the program to end, as a service manager does, and waits until it has. */
    public void stop() {
        process.destroy();
        Awaitility.await(name).atMost(PATIENCE).until(() -> !process.isAlive());
    }

    /** All that the program has printed. */
    public String log() {
        return Command.read(scratch.resolve("log"));
    }

    @Override
    public void close() {
        Leftovers.forget(this);
        process.destroyForcibly().onExit().join();
        scratch.close();
    }
}
