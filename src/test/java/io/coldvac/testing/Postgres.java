package io.coldvac.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One installed major version of PostgreSQL, with contrib. */
public record Postgres(int major, Path binDirectory) {
    public static final int OLDEST = 14;
    /** The newest version that the tests have with all its programs. */
    public static final int NEWEST = 18;
    /** A later one, of which they have only the server and the programs that speak SQL. */
    public static final int SERVER_ONLY = 19;

    /** Finds this version, or installs it. */
    public static Postgres version(int major) {
        return new Postgres(major, Tools.directory("postgresql-" + major));
    }

    public static Postgres oldest() {
        return version(OLDEST);
    }

    public static Postgres newest() {
        return version(NEWEST);
    }

    /** The newest version, with the pgvector extension beside it. */
    public static Postgres withPgvector() {
        return new Postgres(NEWEST, Tools.directory("pgvector"));
    }

    /**
     * The versions that a test should cover, for {@code @MethodSource("io.coldvac.testing.Postgres#tested")}: the
     * oldest and the newest, or those of {@code -Dcoldvac.postgres=14,15,16,17,18}.
     */
    public static List<Postgres> tested() {
        return chosen(OLDEST + "," + NEWEST);
    }

    /** For a test of a format that differs between versions: {@link #tested} and {@link #SERVER_ONLY}. */
    public static List<Postgres> formats() {
        return chosen(OLDEST + "," + NEWEST + "," + SERVER_ONLY);
    }

    private static List<Postgres> chosen(String byDefault) {
        return Arrays.stream(System.getProperty("coldvac.postgres", byDefault).split(","))
                .map(major -> version(Integer.parseInt(major.strip())))
                .toList();
    }

    public boolean has(String program) {
        return Files.isExecutable(binDirectory.resolve(program));
    }

    /** One of this version's programs, run by the {@link ServerAccount} and deaf to the caller's PG* variables. */
    public Command command(String program) {
        Command command = ServerAccount.command(binDirectory.resolve(program));
        command.builder().environment().keySet().removeIf(name -> name.startsWith("PG"));
        command.builder().environment().put("LC_ALL", "C");
        return command;
    }

    @Override
    public String toString() {
        return "PostgreSQL " + major;
    }
}
