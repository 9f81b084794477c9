package io.coldvac.engine.layout;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.PgVersion;
import io.coldvac.engine.format.RelFileLocator;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Where a cluster's directories really are. Every path that it hands out has had its links checked. */
public final class ClusterLayout {
    private static final String WAL = "pg_wal";
    private static final String TABLESPACES = "pg_tblspc";
    private static final Pattern OID = Pattern.compile("[1-9][0-9]{0,9}");

    private final LinkPolicy policy;
    private final PgVersion version;
    private final Path walDirectory;
    private final Map<Integer, Path> tablespaces;
    private final Map<Long, Path> databaseDirectories = new ConcurrentHashMap<>();

    private ClusterLayout(LinkPolicy policy, PgVersion version, Path walDirectory, Map<Integer, Path> tablespaces) {
        this.policy = policy;
        this.version = version;
        this.walDirectory = walDirectory;
        this.tablespaces = Collections.unmodifiableMap(tablespaces);
    }

    /** Throws if pg_wal or a tablespace is not known to be this cluster's own. */
    public static ClusterLayout resolve(Storage storage, ClusterLocation location, PgVersion version) {
        LinkPolicy policy = new LinkPolicy(storage, location);
        Path tablespaceLinks = policy.follow(policy.dataDirectory().resolve(TABLESPACES));
        Map<String, Path> places = new LinkedHashMap<>();
        Map<String, Path> mapped;
        places.put(WAL, policy.dataDirectory().resolve(WAL));
        try {
            if (storage.status(tablespaceLinks).isPresent()) {
                storage.list(tablespaceLinks).stream()
                        .filter(ClusterLayout::isOid)
                        .forEach(oid -> places.put(TABLESPACES + "/" + oid, tablespaceLinks.resolve(oid)));
            }
            mapped = mappedPlaces(storage, location, places);
        } catch (IOException e) {
            throw ColdvacException.io("read", tablespaceLinks, e);
        }
        places.putAll(mapped);
        places.replaceAll(
                (name, place) -> mapped.containsKey(name) ? policy.accept(name, place) : policy.follow(place));
        Path wal = Objects.requireNonNull(places.remove(WAL));
        Map<Integer, Path> tablespaces = new LinkedHashMap<>();
        places.forEach((name, place) ->
                tablespaces.put(Integer.parseUnsignedInt(name.substring(TABLESPACES.length() + 1)), place));
        return new ClusterLayout(policy, version, wal, tablespaces);
    }

    /** Throws unless the control file is this cluster's own. It needs no version, so it can come before all else. */
    public static void requireOwnControlFile(Storage storage, ClusterLocation location) {
        LinkPolicy policy = new LinkPolicy(storage, location);
        policy.follow(policy.dataDirectory().resolve("global"));
    }

    /** Whether a file's name is an OID as the server writes one. */
    public static boolean isOid(String name) {
        return OID.matcher(name).matches() && Long.parseLong(name) < 1L << 32;
    }

    /** A key that fits no link is refused: after a typing slip the link itself would be followed. */
    private static Map<String, Path> mappedPlaces(Storage storage, ClusterLocation location, Map<String, Path> links)
            throws IOException {
        if (location.links().isEmpty()) {
            return Map.of();
        }
        Map<String, String> nameOfKey = new HashMap<>();
        for (Map.Entry<String, Path> link : links.entrySet()) {
            String name = link.getKey();
            nameOfKey.put(name, name);
            nameOfKey.put(name.substring(name.indexOf('/') + 1), name);
            if (storage.status(link.getValue())
                    .filter(found -> found.type() == FileStatus.Type.LINK)
                    .isPresent()) {
                nameOfKey.put(withoutLastSlash(storage.readLink(link.getValue()).toString()), name);
            }
        }
        TablespaceMap.read(storage, location.dataDirectory()).forEach((name, place) -> {
            if (isOid(name.substring(TABLESPACES.length() + 1))) {
                nameOfKey.put(name, name);
                nameOfKey.put(name.substring(TABLESPACES.length() + 1), name);
                nameOfKey.put(place.toString(), name);
            }
        });
        Map<String, Path> mapped = new HashMap<>();
        for (Map.Entry<String, Path> mapping : location.links().entrySet()) {
            String name = nameOfKey.get(withoutLastSlash(mapping.getKey()));
            if (name == null && confirms(storage, location.dataDirectory(), mapping.getKey(), mapping.getValue())) {
                continue;
            }
            if (name == null) {
                throw new ColdvacException(
                        ErrorCode.INVALID_REQUEST,
                        mapping.getKey() + " is mapped, but the cluster has no such link. It has "
                                + String.join(", ", links.keySet())
                                + ". Any other link can only be named with the place that it leads to.");
            }
            if (storage.status(mapping.getValue()).isEmpty()) {
                throw new ColdvacException(
                        ErrorCode.MISSING_FILE,
                        name + " is mapped to " + mapping.getValue() + ", which does not exist. Correct the mapping.");
            }
            mapped.put(name, mapping.getValue().toAbsolutePath());
        }
        return mapped;
    }

    /** Other links cannot be moved, since the fence and the status logs are written through them as they are. */
    private static boolean confirms(Storage storage, Path dataDirectory, String link, Path place) {
        try {
            return link.matches("\\w[\\w.]*(/\\w[\\w.]*)*/?")
                    && storage.realPath(dataDirectory.resolve(link)).equals(storage.realPath(place));
        } catch (IOException e) {
            return false;
        }
    }

    private static String withoutLastSlash(String path) {
        return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    }

    public Path dataDirectory() {
        return policy.dataDirectory();
    }

    /** It need not exist: a slice has none. */
    public Path walDirectory() {
        return walDirectory;
    }

    /** The place of each entry of pg_tblspc, by OID. */
    public Map<Integer, Path> tablespaces() {
        return tablespaces;
    }

    /** The place of one entry of pg_tblspc. If there is no such entry, the path does not exist. */
    public Path tablespaceDirectory(int oid) {
        Path place = tablespaces.get(oid);
        return place != null ? place : dataDirectory().resolve(TABLESPACES).resolve(Integer.toUnsignedString(oid));
    }

    /** The first segment of a relation's main fork. */
    public Path path(RelFileLocator locator) {
        return directory(locator.tablespace(), locator.database())
                .resolve(Integer.toUnsignedString(locator.relNumber()));
    }

    /** The directory of one database's relations in one tablespace. */
    public Path directory(int tablespace, int database) {
        long key = (long) tablespace << 32 | Integer.toUnsignedLong(database);
        return databaseDirectories.computeIfAbsent(key, _ -> policy.follow(unchecked(tablespace, database)));
    }

    /** Any other file or directory of the cluster, such as {@code pg_xact}. */
    public Path inside(String relativePath) {
        return followOwn(dataDirectory().resolve(relativePath));
    }

    public Path followOwn(Path path) {
        return policy.follow(path);
    }

    public Path accept(String link, Path place) {
        return policy.accept(link, place);
    }

    /** For a file that is only read and need not be the cluster's own. Throws if it lies outside the roots. */
    public Path follow(Path path) {
        return policy.followWithinRoots(path);
    }

    private Path unchecked(int tablespace, int database) {
        if (tablespace == RelFileLocator.GLOBAL_TABLESPACE) {
            return dataDirectory().resolve("global");
        }
        Path parent = tablespace == RelFileLocator.DEFAULT_TABLESPACE
                ? dataDirectory().resolve("base")
                : tablespaceDirectory(tablespace).resolve(version.tablespaceDirectory());
        return parent.resolve(Integer.toUnsignedString(database));
    }
}
