package io.coldvac.image;

import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import io.coldvac.format.PgVersion;
import io.coldvac.storage.WorkControl;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the operator's PostgreSQL programs on one {@link RecoverySite}, with an empty environment and never as root. */
final class PostgresPrograms {
    private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) (\\d+)");
    private static final int POLL_MILLIS = 100;
    private static final String NO_GROUP = "65534";

    /** The other account cannot pass through coldvac.home, so it gets the data directory as an open descriptor. */
    private static final String OPEN_AND_RUN = "exec 9<\"$0\" && exec \"$@\"";

    private static final String OPENED_DIRECTORY = "/proc/self/fd/9";

    private final Path binaries;
    private final RecoverySite site;
    private final ImageProperties.Recovery settings;
    private final WorkControl work;
    private final boolean root;
    private final Instant deadline;

    PostgresPrograms(Path binaries, RecoverySite site, ImageProperties.Recovery settings, WorkControl work)
            throws IOException {
        this.binaries = binaries;
        this.site = site;
        this.settings = settings;
        this.work = work;
        this.root = site.belongsToRoot();
        this.deadline = Instant.now().plus(settings.timeout());
    }

    /** Picks the configured directory whose server has this version. */
    static Path find(List<Path> directories, PgVersion version, String image) {
        List<String> others = new ArrayList<>();
        for (Path directory : directories) {
            String found = versionIn(directory);
            if (found.equals("PostgreSQL " + version.major())) {
                return directory;
            }
            others.add(directory + " has " + found);
        }
        throw new ColdvacException(
                ErrorCode.RECOVERY_NEEDED,
                "Recovering image " + ImageStore.quote(image) + " takes PostgreSQL " + version.major()
                        + ", which the service has not been given"
                        + (others.isEmpty() ? "" : " (" + String.join("; ", others) + ")")
                        + ". Start it with --coldvac.recovery.binaries=/usr/lib/postgresql/" + version.major()
                        + "/bin, or wherever that version's programs are. Or recover your own copy with the commands in "
                        + "GET /api/v1/images/" + image + ".");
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

    /** The data directory as the programs see it. */
    String dataDirectory() {
        return root ? OPENED_DIRECTORY : site.data().toString();
    }

    /** Runs a program to its end and returns its exit status. What it prints replaces the site's log. */
    int run(String program, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (root) {
            site.lendTo(settings.user());
            command.addAll(List.of("/bin/sh", "-c", OPEN_AND_RUN, site.data().toString()));
            command.addAll(List.of(
                    "setpriv", "--reuid", settings.user(), "--regid", NO_GROUP, "--clear-groups", "--no-new-privs"));
        }
        command.add(binaries.resolve(program).toString());
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(Path.of("/").toFile())
                .redirectErrorStream(true)
                .redirectOutput(site.log().toFile());
        builder.environment().clear();
        builder.environment().putAll(Map.of("PATH", "/usr/bin:/bin", "LC_ALL", "C"));
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            return await(process);
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }

    private int await(Process process) {
        try {
            while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                work.checkCancelled();
                if (Instant.now().isAfter(deadline)) {
                    throw new ColdvacException(
                            ErrorCode.RECOVERY_FAILED,
                            "PostgreSQL did not finish the recovery within "
                                    + settings.timeout().toSeconds()
                                    + " seconds. Raise coldvac.recovery.timeout, and recover again.");
                }
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ColdvacException(ErrorCode.CANCELLED, "The recovery was interrupted. Recover again.", e);
        }
    }
}
