package io.coldvac.engine.layout;

import io.coldvac.engine.error.Remedies;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Where a cluster is, and what the request says of its symbolic links. In a copied data directory they still point at
 * the original, which may be in production.
 *
 * @param roots directories outside the data directory; {@code confined} says what they mean
 * @param links where a link's files really are, whatever the link says. A key is {@code pg_wal}, {@code
 *     pg_tblspc/<oid>}, the bare OID, or the link's own target. Any other link can be named with the place that it
 *     leads to. The caller vouches for these places.
 * @param confined if true, no link may leave the roots, and lying under one proves nothing. If false, the caller
 *     vouches for the links that lead into them.
 * @param neighbours other clusters that are known here, to which a link's files might belong
 */
public record ClusterLocation(
        Path dataDirectory,
        List<Path> roots,
        Map<String, Path> links,
        boolean confined,
        Supplier<List<ClusterLocation>> neighbours) {
    private static final Supplier<List<ClusterLocation>> NONE = List::of;

    public ClusterLocation {
        roots = List.copyOf(roots);
        links = Map.copyOf(links);
    }

    /** A cluster whose caller vouches for the links into {@code roots}, as on the command line. */
    public ClusterLocation(Path dataDirectory, List<Path> roots, Map<String, Path> links) {
        this(dataDirectory, roots, links, false, NONE);
    }

    /** A cluster that lies wholly inside its data directory. */
    public static ClusterLocation of(Path dataDirectory) {
        return new ClusterLocation(dataDirectory, List.of(dataDirectory), Map.of(), true, NONE);
    }

    /** What a printed command needs after the directory to follow the same links. Each flag has a space before it. */
    public String flags() {
        StringBuilder flags = new StringBuilder();
        roots.stream()
                .filter(root -> !confined && !root.equals(dataDirectory))
                .forEach(root -> flags.append(" --allow-links-into ").append(Remedies.quote(root)));
        new TreeMap<>(links).forEach((link, place) -> flags.append(flag(link, place)));
        return flags.toString();
    }

    /** A command of coldvac on this cluster, for a shell in any directory. */
    public String command(String name) {
        return "coldvac " + name + " " + Remedies.quote(dataDirectory.toAbsolutePath()) + flags();
    }

    static String flag(String link, Path place) {
        return " --link " + Remedies.quote(Path.of(link + "=" + place));
    }
}
