package io.coldvac.engine.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Turns the names in an archive into relative paths and back.
 *
 * <p>Names go through {@code file:} URIs, which carry raw bytes. {@link Path#of(String, String...)} would refuse any
 * name beyond ASCII in a container that sets no locale.
 */
final class EntryNames {
    /** The top of a tree, as a relative path. */
    static final Path TOP = Path.of("");

    private static final Pattern SLASH = Pattern.compile("/");
    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_PATH_BYTES = 2048;
    private static final int SHOWN_CHARS = 200;

    private EntryNames() {}

    /** Refuses a name that is absolute or that climbs. */
    static Path toPath(String name) {
        List<String> steps = steps(name);
        if (name.startsWith("/") || steps.contains("..")) {
            throw new ColdvacException(
                    ErrorCode.UNSAFE_PATH,
                    "The path " + quote(name) + " leaves the image. Make the archive with relative paths: "
                            + "tar -C DATA_DIR -cf image.tar .");
        }
        if (name.indexOf('\0') >= 0
                || name.getBytes(UTF_8).length > MAX_PATH_BYTES
                || steps.stream().anyMatch(step -> step.getBytes(UTF_8).length > MAX_NAME_BYTES)) {
            throw new ColdvacException(
                    ErrorCode.INVALID_ARCHIVE,
                    "The entry " + quote(name) + " has a name that is too long or that no file can have. "
                            + "Leave it out of the archive.");
        }
        if (steps.isEmpty()) {
            return TOP;
        }
        String escaped = steps.stream().map(EntryNames::escape).collect(Collectors.joining("/"));
        return Path.of(URI.create("file:///" + escaped)).subpath(0, steps.size());
    }

    /** The parts of a name between its slashes, without those that lead nowhere. */
    static List<String> steps(String name) {
        return SLASH.splitAsStream(name)
                .filter(step -> !step.isEmpty() && !step.equals("."))
                .toList();
    }

    static String toText(Path path) {
        String plain = path.toString();
        if (plain.chars().allMatch(c -> c < 0x80 && c != '?')) {
            return plain;
        }
        String absolute =
                requireNonNull(Path.of("/").resolve(path).toUri().getPath()).replaceFirst("/$", "");
        return path.isAbsolute() ? absolute : absolute.substring(1);
    }

    static Path parent(Path path) {
        Path parent = path.getParent();
        return parent == null ? TOP : parent;
    }

    /** Whether a relative path is this directory or lies below it. */
    static boolean within(Path path, Path directory) {
        return directory.equals(TOP) || path.startsWith(directory);
    }

    /** For a message: bounded, and on one line. */
    static String quote(String name) {
        String shown = name.length() > SHOWN_CHARS ? name.substring(0, SHOWN_CHARS) + "..." : name;
        return '"' + shown.replaceAll("\\p{Cntrl}", "?") + '"';
    }

    private static String escape(String step) {
        return HexFormat.of().withPrefix("%").formatHex(step.getBytes(UTF_8));
    }
}
