package io.coldvac.engine.layout;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The command line of the last server, from postmaster.opts.
 *
 * @param directory its {@code -D} as it was typed: the data directory, or one that holds only the configuration
 * @param settings those of {@code -c name=value} and {@code --name=value}
 */
public record ServerOptions(@Nullable String directory, Map<String, String> settings) {
    public static final String FILE = "postmaster.opts";

    /** More than the kernel lets a command line have. */
    private static final int MAX_BYTES = 8 << 20;

    /** As getopt reads it: flags without a value, then one with a value, which may be in the next argument. */
    private static final Pattern OPTION = Pattern.compile("-[bEeFijlnOPsT]*+([BCcDdfhkNprStW-])(.*)", Pattern.DOTALL);

    /** Empty if no server has run here. A base backup leaves the file out. A server of ours does not count. */
    public static Optional<ServerOptions> read(Storage storage, Path dataDirectory) {
        Path file = ServerTraces.has(storage, dataDirectory, FILE)
                ? dataDirectory.resolve(ServerTraces.DIRECTORY).resolve(FILE)
                : dataDirectory.resolve(FILE);
        return SmallFiles.is(FileStatus.Type.FILE, storage, file)
                ? Optional.of(SmallFiles.text(storage, file, MAX_BYTES).strip())
                        .filter(line -> !line.isEmpty())
                        .map(ServerOptions::parse)
                : Optional.empty();
    }

    /** The program comes first. Each argument follows in double quotes, with nothing escaped. */
    private static ServerOptions parse(String line) {
        int first = line.indexOf(" \"") + 2;
        Iterator<String> arguments = (first < 2 || first == line.length()
                        ? List.<String>of()
                        : List.of(line.substring(first, line.length() - 1).split("\" \"", -1)))
                .iterator();
        String directory = null;
        Map<String, String> settings = new HashMap<>();
        while (arguments.hasNext()) {
            Matcher option = OPTION.matcher(arguments.next());
            if (!option.matches()) {
                continue;
            }
            String flag = requireNonNull(option.group(1));
            String attached = requireNonNull(option.group(2));
            String value = attached.isEmpty() && arguments.hasNext() ? arguments.next() : attached;
            int equals = value.indexOf('=');
            if (flag.equals("D")) {
                directory = value;
            } else if ("c-".contains(flag) && equals > 0) {
                settings.put(
                        value.substring(0, equals).replace('-', '_').toLowerCase(Locale.ROOT),
                        value.substring(equals + 1));
            }
        }
        return new ServerOptions(directory, Map.copyOf(settings));
    }
}
