package io.coldvac.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Where a cluster is, and how far its symbolic links may be followed. In a copied data directory a tablespace link
 * still points at the original, which may be in production.
 *
 * @param roots directories that a link may lead into, besides the data directory itself
 * @param links where a link's files really are, whatever the link says. A key is {@code pg_wal}, {@code
 *     pg_tblspc/<oid>}, the bare OID, or the link's own target. The caller vouches for these places.
 */
public record ClusterLocation(Path dataDirectory, List<Path> roots, Map<String, Path> links) {
    public ClusterLocation {
        roots = List.copyOf(roots);
        links = Map.copyOf(links);
    }

    /** A cluster that lies wholly inside its data directory. */
    public static ClusterLocation of(Path dataDirectory) {
        return new ClusterLocation(dataDirectory, List.of(dataDirectory), Map.of());
    }
}
