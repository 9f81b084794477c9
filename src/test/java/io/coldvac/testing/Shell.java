package io.coldvac.testing;

import io.coldvac.Main;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A user who types commands as they are printed, with coldvac and the cluster's PostgreSQL on the PATH. */
public final class Shell {
    private static final String COLDVAC = "coldvac() { exec \"$JAVA\" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
            + " --enable-native-access=ALL-UNNAMED " + Main.class.getName() + " \"$@\"; }; ";

    private Shell() {}

    /** The indented lines of a message. */
    public static List<String> commandsIn(String message) {
        return message.lines()
                .filter(line -> line.startsWith("  "))
                .map(String::strip)
                .toList();
    }

    /** Runs the commands of a message, and demands that there are some and that each succeeds. */
    public static void follow(TestCluster cluster, String message) {
        if (commandsIn(message).isEmpty()) {
            throw new AssertionError("No command is printed in: " + message);
        }
        commandsIn(message).forEach(line -> command(cluster, line).output());
    }

    /** coldvac runs as the tests' user, who alone may be able to read its classes, and the rest as the server's. */
    public static Command command(TestCluster cluster, String line) {
        Command shell = line.startsWith("coldvac ")
                ? Command.of("/bin/sh", "-ec", COLDVAC + line).in(cluster.directory())
                : cluster.command("/bin/sh").with("-ec", line);
        return shell.environment(Map.of(
                "PATH", cluster.postgres().binDirectory() + ":" + System.getenv("PATH"),
                "PGDATA", cluster.dataDirectory().toString(),
                "JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "CLASSPATH", System.getProperty("java.class.path")));
    }
}
