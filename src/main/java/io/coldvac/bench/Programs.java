package io.coldvac.bench;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs other programs, and ends those that are still running when the benchmark stops. */
final class Programs {
    private final Set<Process> running = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;

    Process start(ProcessBuilder builder) throws IOException {
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment().put("LC_ALL", "C");
        Process process = builder.start();
        running.removeIf(other -> !other.isAlive());
        running.add(process);
        if (stopped) {
            process.destroy();
        }
        return process;
    }

    /** Returns what it printed, or throws with that if it fails. */
    String run(List<String> command, String input) throws IOException {
        Process process = start(
                new ProcessBuilder(command).directory(Path.of("/").toFile()).redirectErrorStream(true));
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.onExit().join().exitValue() != 0) {
            throw new ColdvacException(ErrorCode.IO_ERROR, String.join(" ", command) + " failed: " + output);
        }
        return output;
    }

    String run(String... command) throws IOException {
        return run(List.of(command), "");
    }

    void stopAll() {
        stopped = true;
        running.forEach(Process::destroy);
    }
}
