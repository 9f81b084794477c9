package io.coldvac.testing;

import java.nio.file.Path;
import java.util.List;

/** The account that runs PostgreSQL: our own, unless we are root, which PostgreSQL refuses. */
public final class ServerAccount {
    private static final boolean ROOT = Command.of("id", "-u").output().equals("0");
    private static final String USER = ROOT ? unprivilegedUser() : System.getProperty("user.name");
    private static final String GROUP = ROOT ? Command.of("id", "-g", USER).output() : "";

    private ServerAccount() {}

    /** Whether the tests run as root, and so as another user than the server. */
    public static boolean testsRunAsRoot() {
        return ROOT;
    }

    /** Makes a file or a whole tree the server's own. */
    public static Path give(Path path) {
        if (ROOT) {
            Command.of("chown", "-hR", USER + ":" + GROUP, path).output();
        }
        return path;
    }

    static Command command(Path program) {
        List<String> prefix =
                ROOT ? List.of("setpriv", "--reuid=" + USER, "--regid=" + GROUP, "--clear-groups") : List.of();
        return Command.of(prefix).with(program);
    }

    private static String unprivilegedUser() {
        return Command.of("id", "postgres").run().exitCode() == 0 ? "postgres" : "nobody";
    }
}
