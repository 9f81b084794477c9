package io.coldvac.cli.process;

import io.coldvac.cli.output.Terminal;
import java.util.concurrent.CompletableFuture;

/**
 * Turns SIGINT, SIGTERM and SIGHUP into a cancel, and holds the JVM until the command has lifted its fence and printed
 * its result. The JVM then exits with 128 plus the signal's number.
 */
public final class CleanStop implements AutoCloseable {
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private final Thread hook;

    public CleanStop(Terminal terminal, Runnable cancel) {
        hook = Thread.ofPlatform().name("coldvac-stop").unstarted(() -> {
            terminal.say("stopping cleanly; this takes a moment");
            cancel.run();
            finished.join();
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        finished.complete(true);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // Wait for the JVM's own exit, so that the exit code is always the signal's.
            new CompletableFuture<Boolean>().join();
        }
    }
}
