package io.coldvac.cluster;

import io.coldvac.format.PgVersion;
import java.nio.file.Path;
import java.util.List;

/**
 * The shell commands that turn what a user has into a cleanly stopped cluster. They let PostgreSQL recover it: the
 * short cuts, resetting the WAL or deleting the backup's label, give a cluster that starts and is corrupt.
 */
final class Remedies {
    private Remedies() {}

    /** A server on a copy must not take connections, feed the original's archive or use its replication slots. */
    static String start(Path directory, PgVersion version, boolean standby) {
        return "pg_ctl start -w -t 86400 -D " + quote(directory) + " -l " + quote(directory.resolve("recovery.log"))
                + " -o '-p 55432 -c listen_addresses= -c max_logical_replication_workers=0 -c archive_command="
                + (version.atLeast(15) ? " -c archive_library=" : "") + (standby ? " -c primary_conninfo='" : "'");
    }

    static String promote(Path directory) {
        return "pg_ctl promote -w -t 86400 -D " + quote(directory);
    }

    static String stop(Path directory) {
        return "pg_ctl stop -w -t 86400 -m fast -D " + quote(directory);
    }

    static String remove(Path file) {
        return "rm " + quote(file);
    }

    /** One command a line, indented, to end a message with. */
    static String script(List<String> commands) {
        return "\n  " + String.join("\n  ", commands);
    }

    static String quote(Path path) {
        String text = path.toString();
        return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
