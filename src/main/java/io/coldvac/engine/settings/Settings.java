package io.coldvac.engine.settings;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.Remedies;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.layout.ClusterLocation;
import io.coldvac.engine.layout.ServerOptions;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings that the cluster's server had: its postgresql.conf, wherever that is, with what it includes, then
 * postgresql.auto.conf, then its last command line.
 */
public final class Settings {
    /** Before PostgreSQL 16. Where it is in doubt, it has its greatest value here. */
    public static final String DEFER_CLEANUP_AGE = "vacuum_defer_cleanup_age";

    private static final int MAX_DEFER_CLEANUP_AGE = 1_000_000;
    private static final int MAX_FILES_NAMED = 5;

    private final Map<String, String> values = new HashMap<>();
    private final Set<String> unread = new LinkedHashSet<>();
    /** The names that were set after the last file that could not be read. */
    private final Set<String> settled = new HashSet<>();

    private final boolean defers;
    private boolean hasMainFile = true;

    private Settings(PgVersion version) {
        defers = !version.has(Feature.NO_DEFERRED_CLEANUP);
    }

    /** A file that cannot be read is no error: see {@link #isKnown}. */
    public static Settings read(Storage storage, ClusterLocation location, PgVersion version) {
        return read(storage, location, version, Path.of("/etc/postgresql", String.valueOf(version.major())));
    }

    static Settings read(Storage storage, ClusterLocation location, PgVersion version, Path debianRoot) {
        Path data;
        try {
            data = storage.realPath(location.dataDirectory());
        } catch (IOException e) {
            throw ColdvacException.io("open", location.dataDirectory(), e);
        }
        Settings settings = new Settings(version);
        ServerOptions last = ServerOptions.read(storage, data).orElse(null);
        // An upload's paths are a stranger's, and mean nothing on this host.
        boolean selfContained = location.confinement() == ClusterLocation.Confinement.DIRECTORY;
        ConfigFiles.Reach reach = new ConfigFiles.Reach(storage, data, directoryOf(last), selfContained);
        ConfigFiles files = new ConfigFiles(reach, line -> settings.set(line.name(), line.value()), settings::miss);
        try {
            Optional<Path> main = MainConfig.find(reach, last, debianRoot);
            settings.hasMainFile = main.isPresent();
            main.ifPresent(file -> files.read(file, true));
        } catch (IllegalArgumentException e) {
            settings.miss("the config_file of postmaster.opts (no file here can have its name)");
        }
        files.read(data.resolve("postgresql.auto.conf"), false);
        if (last != null) {
            last.settings().forEach(settings::set);
        }
        if (settings.assumesDeferral()) {
            settings.values.put(DEFER_CLEANUP_AGE, String.valueOf(MAX_DEFER_CLEANUP_AGE));
        }
        return settings;
    }

    private static @Nullable Path directoryOf(@Nullable ServerOptions last) {
        String directory = last == null ? null : last.directory();
        try {
            return directory == null ? null : Path.of(directory).normalize();
        } catch (InvalidPathException e) {
            return null;
        }
    }

    private void set(String name, String value) {
        if (defers
                && name.equals(DEFER_CLEANUP_AGE)
                && SettingValues.integer(value).isEmpty()) {
            miss(DEFER_CLEANUP_AGE + " (its value is no number)");
        } else {
            values.put(name, value);
            settled.add(name);
        }
    }

    private void miss(String file) {
        if (unread.size() < MAX_FILES_NAMED) {
            unread.add(file);
        }
        settled.clear();
    }

    /** A shell command that does what ALTER SYSTEM would, on a stopped server. The line must need no quoting. */
    public static String commandToAdd(Path dataDirectory, String line) {
        return "echo '" + line + "' >> " + Remedies.quote(dataDirectory.resolve("postgresql.auto.conf"));
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name.toLowerCase(Locale.ROOT)));
    }

    /** A setting that has no unit. */
    public long integer(String name, long fallback) {
        return text(name)
                .map(value -> SettingValues.integer(value).orElse(fallback))
                .orElse(fallback);
    }

    public double real(String name, double fallback) {
        return SettingValues.real(text(name).orElse("")).orElse(fallback);
    }

    public boolean bool(String name, boolean fallback) {
        return text(name).flatMap(SettingValues::bool).orElse(fallback);
    }

    /** False if the server may have had another value, from a file that could not be found or read. */
    public boolean isKnown(String name) {
        return (hasMainFile && unread.isEmpty()) || settled.contains(name.toLowerCase(Locale.ROOT));
    }

    /** The first few files that could not be read, each with the reason. */
    public List<String> unread() {
        return List.copyOf(unread);
    }

    /** What was left unread, and what is assumed in its place. */
    public List<String> warnings() {
        if (unread.isEmpty()) {
            return defers && !isKnown(DEFER_CLEANUP_AGE)
                    ? List.of("The directory has no postgresql.conf and names none, so PostgreSQL's defaults apply. If"
                            + " its server is to have a " + DEFER_CLEANUP_AGE + ", set that in postgresql.auto.conf.")
                    : List.of();
        }
        String files = "Some of the server's configuration cannot be read: " + String.join(", ", unread) + ". ";
        return List.of(
                assumesDeferral()
                        ? files + "To be safe, " + DEFER_CLEANUP_AGE + " is taken to be " + MAX_DEFER_CLEANUP_AGE
                                + ", so rows that so many of the last transactions deleted are kept. Make the"
                                + " configuration readable, or add the real value to the end of postgresql.auto.conf,"
                                + " such as: " + DEFER_CLEANUP_AGE + " = 0"
                        : files + "That does not bear on the horizon. Defaults stand in for its other settings.");
    }

    private boolean assumesDeferral() {
        return defers && !unread.isEmpty() && !settled.contains(DEFER_CLEANUP_AGE);
    }
}
