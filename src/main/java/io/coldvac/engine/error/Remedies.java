package io.coldvac.engine.error;

import java.nio.file.Path;
import java.util.List;

/**
 * The shell commands that turn what a user has into a cleanly stopped cluster. They let PostgreSQL recover it: the
 * short cuts, resetting the WAL or deleting the backup's label, give a cluster that starts and is corrupt.
 */
public final class Remedies {
    private Remedies() {}

    /** Has PostgreSQL recover the directory, and changes nothing else. A caller may put its own command in its place. */
    public static String recover(Path directory) {
        return "coldvac inspect --recover " + quote(directory);
    }

    public static String stop(Path directory) {
        return "pg_ctl stop -w -t 86400 -m fast -D " + quote(directory);
    }

    /** One command a line, indented, to end a message with. */
    public static String script(List<String> commands) {
        return "\n  " + String.join("\n  ", commands);
    }

    public static String quote(Path path) {
        return quote(path.toString());
    }

    /** One word for a shell. */
    public static String quote(String text) {
        return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
