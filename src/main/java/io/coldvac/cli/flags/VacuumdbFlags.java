package io.coldvac.cli.flags;

import java.util.Optional;

/** What to tell someone who types one of vacuumdb's flags that has no meaning here. */
public final class VacuumdbFlags {
    private VacuumdbFlags() {}

    /** A sentence with a leading space. */
    public static Optional<String> advice(String flag) {
        return Optional.ofNullable(
                switch (flag) {
                    case "-Z", "--analyze-only", "--analyze-in-stages", "--missing-stats-only" ->
                        " Use --analyze, or run vacuumdb --analyze-only on the started server.";
                    case "-h",
                            "--host",
                            "-p",
                            "--port",
                            "-U",
                            "--username",
                            "-w",
                            "-W",
                            "--no-password",
                            "--password",
                            "--maintenance-db",
                            "-e",
                            "--echo" ->
                        " coldvac connects to no server: it works on the data directory of a stopped one.";
                    case "--skip-locked" -> " Leave it out: a stopped cluster holds no locks.";
                    default -> null;
                });
    }
}
