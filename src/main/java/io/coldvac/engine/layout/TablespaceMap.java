package io.coldvac.engine.layout;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A base backup's {@code tablespace_map}. A server that recovers the backup makes these links, whatever is there. */
public final class TablespaceMap {
    public static final String FILE = "tablespace_map";

    private static final int MAX_BYTES = 1 << 24;
    /** A backslash protects the next character, so that a path may hold a line break. */
    private static final Pattern LINE = Pattern.compile("(?s)(?:[^\\\\\r\n]++|\\\\.)++");

    private static final Pattern ENTRY = Pattern.compile("(?s)(\\d+) ([^\0]+)");

    private TablespaceMap() {}

    /** The place of each link, by its name in the data directory. Without a label the server ignores the map. */
    public static Map<String, Path> read(Storage storage, Path dataDirectory) {
        Path file = dataDirectory.resolve(FILE);
        if (!SmallFiles.exists(storage, file) || !SmallFiles.exists(storage, dataDirectory.resolve("backup_label"))) {
            return Map.of();
        }
        Map<String, Path> places = new LinkedHashMap<>();
        for (Matcher line = LINE.matcher(SmallFiles.text(storage, file, MAX_BYTES)); line.find(); ) {
            Matcher entry = ENTRY.matcher(requireNonNull(line.group()).replaceAll("(?s)\\\\(.)", "$1"));
            if (!entry.matches()) {
                throw SmallFiles.damaged(ErrorCode.CORRUPT_FILE, FILE, "has a line that is not an OID and a path");
            }
            String link = "pg_tblspc/" + entry.group(1);
            places.put(link, dataDirectory.resolve(link).resolveSibling(requireNonNull(entry.group(2))));
        }
        return places;
    }
}
