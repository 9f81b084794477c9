package io.coldvac.cli.output;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What a command knows of its process.
 *
 * @param interactive whether {@code err} is a terminal that can redraw a line
 */
public record Terminal(PrintWriter out, PrintWriter err, Map<String, String> environment, boolean interactive) {
    public static Terminal ofProcess() {
        Map<String, String> environment = System.getenv();
        // UTF-8 whatever the locale: cron and containers have none, and table names would turn into question marks.
        return new Terminal(
                new PrintWriter(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8),
                new PrintWriter(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8),
                environment,
                errIsTerminal() && !"dumb".equals(environment.get("TERM")));
    }

    public Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }

    /** Prints one message to {@code err}. */
    public void say(String message) {
        err.println("coldvac: " + printable(message));
    }

    /** Names come from the cluster, and must not be able to send escape sequences to a terminal. */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "?");
    }

    @SuppressWarnings("SystemConsoleNull") // In JDK 25 it can be null again.
    private static boolean errIsTerminal() {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException noProc) {
            Console console = System.console();
            return console != null && console.isTerminal();
        }
    }
}
