package io.coldvac.engine.server;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.PgVersion;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where to look for PostgreSQL's programs, and how the user names another place. */
public final class PostgresPrograms {
    private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) (\\d+)");

    /** Those of Debian, of Red Hat, of Alpine, of SUSE, of Homebrew and of a build from source. */
    private static final List<String> USUAL_PLACES = List.of(
            "/usr/lib/postgresql/%d/bin",
            "/usr/pgsql-%d/bin",
            "/usr/libexec/postgresql%d",
            "/usr/lib/postgresql%d/bin",
            "/opt/homebrew/opt/postgresql@%d/bin",
            "/usr/local/pgsql/bin");

    private final List<Path> directories;
    private final List<String> patterns;
    private final String flag;

    private PostgresPrograms(List<Path> directories, List<String> patterns, String flag) {
        this.directories = List.copyOf(directories);
        this.patterns = patterns;
        this.flag = flag;
    }

    /** These directories and no others. {@code flag} is what names them, up to its value. */
    public static PostgresPrograms in(List<Path> directories, String flag) {
        return new PostgresPrograms(directories, List.of(), flag);
    }

    /** The directories of a PATH, and then the places where packages put the server. */
    public static PostgresPrograms onPath(String path, String flag) {
        // A relative entry would run whatever lies in the working directory, which may be the backup itself.
        List<Path> entries = Stream.of(path.split(":"))
                .filter(entry -> entry.startsWith("/"))
                .map(Path::of)
                .toList();
        return new PostgresPrograms(entries, USUAL_PLACES, flag);
    }

    /** The first directory with a server of this version. */
    Path find(PgVersion version) {
        String wanted = "PostgreSQL " + version.major();
        List<Path> candidates = new ArrayList<>(directories);
        patterns.forEach(pattern -> candidates.add(Path.of(pattern.replace("%d", "" + version.major()))));
        List<String> rejected = new ArrayList<>();
        for (Path candidate : candidates) {
            if (!patterns.isEmpty() && !Files.exists(candidate.resolve("postgres"))) {
                continue;
            }
            Path directory = home(candidate);
            String found = versionIn(directory);
            if (found.equals(wanted)) {
                return directory;
            }
            rejected.add(candidate + " has " + found);
        }
        throw new ColdvacException(
                ErrorCode.RECOVERY_NEEDED,
                "This takes the programs of " + wanted + ", the cluster's own version, and coldvac has not found them"
                        + (rejected.isEmpty() ? "" : " (" + String.join("; ", rejected) + ")")
                        + ". Nothing was changed. Install them if need be, and name their directory, as in " + flag
                        + "/usr/lib/postgresql/" + version.major() + "/bin.");
    }

    /** A PATH often holds a link to the server alone. */
    private static Path home(Path directory) {
        try {
            return directory.resolve("postgres").toRealPath().resolveSibling("");
        } catch (IOException e) {
            return directory;
        }
    }

    private static String versionIn(Path directory) {
        try {
            Process process = new ProcessBuilder(directory.resolve("postgres").toString(), "--version")
                    .redirectErrorStream(true)
                    .start();
            try (InputStream out = process.getInputStream()) {
                Matcher version = VERSION.matcher(new String(out.readNBytes(200), StandardCharsets.UTF_8));
                return version.find() ? "PostgreSQL " + version.group(1) : "a postgres that tells no version";
            }
        } catch (IOException e) {
            return "no postgres that can be run";
        }
    }
}
