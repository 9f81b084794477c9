package io.coldvac.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Runs another program to its end and collects what it prints. */
public final class Command {
    private final ProcessBuilder builder;
    private String input = "";
    private Duration timeout = Duration.ofMinutes(10);

    /** How a program ended. */
    public record Result(int exitCode, String out, String err) {}

    private Command(List<?> words) {
        builder = new ProcessBuilder(words.stream().map(String::valueOf).toArray(String[]::new));
    }

    public static Command of(Object... words) {
        return new Command(Arrays.asList(words));
    }

    public static Command of(List<?> words) {
        return new Command(words);
    }

    public Command with(Object... moreWords) {
        Arrays.stream(moreWords).map(String::valueOf).forEach(builder.command()::add);
        return this;
    }

    public Command in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Command environment(Map<String, String> variables) {
        builder.environment().putAll(variables);
        return this;
    }

    public Command input(String text) {
        input = text;
        return this;
    }

    public Command timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** For a program that has to run beside the test. */
    public ProcessBuilder builder() {
        return builder;
    }

    /** Runs the program, demands success, and returns its standard output without the surrounding white space. */
    public String output() {
        Result result = run();
        if (result.exitCode() != 0) {
            throw new IllegalStateException("%s exited with %d:%n%s%n%s"
                    .formatted(this, result.exitCode(), result.err().strip(), result.out()));
        }
        return result.out().strip();
    }

    public Result run() {
        // Files rather than pipes: they cannot fill up, and a daemon that inherits one does not hold us.
        try (Scratch streams = Scratch.create()) {
            Path out = streams.resolve("out");
            Path err = streams.resolve("err");
            Process process = builder.redirectInput(
                            Files.writeString(streams.resolve("in"), input).toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                if (!process.waitFor(timeout)) {
                    throw new IllegalStateException("%s took longer than %s:%n%s".formatted(this, timeout, read(err)));
                }
            } finally {
                process.destroyForcibly();
            }
            return new Result(process.exitValue(), read(out), read(err));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while running " + this, e);
        }
    }

    /** Reads what a program printed, which need not be valid UTF-8. */
    static String read(Path file) {
        try {
            return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return String.join(" ", builder.command());
    }
}
