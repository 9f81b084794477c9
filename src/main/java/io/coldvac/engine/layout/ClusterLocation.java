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
 * @param roots directories outside the data directory; {@code confinement} says what they mean
 * @param links where a link's files really are, whatever the link says. A key is {@code pg_wal}, {@code
 *     pg_tblspc/<oid>}, the bare OID, or the link's own target. Any other link can be named with the place that it
 *     leads to. The caller vouches for these places.
 * @param neighbours other clusters that are known here, to which a link's files might belong
 */
public record ClusterLocation(
        Path dataDirectory,
        List<Path> roots,
        Map<String, Path> links,
        Confinement confinement,
        Supplier<List<ClusterLocation>> neighbours) {
    /** How far the cluster's own links and settings may lead. */
    public enum Confinement {
        /** The caller vouches for the links that lead into the roots. */
        NONE,
        /** No link may leave the roots, and lying under one proves nothing. */
        ROOTS,
        /** As for an upload, whose paths are a stranger's: neither a link nor a setting may leave the data directory. */
        DIRECTORY
    }

    public ClusterLocation {
        roots = List.copyOf(roots);
        links = Map.copyOf(links);
        if (confinement == Confinement.DIRECTORY && !(roots.equals(List.of(dataDirectory)) && links.isEmpty())) {
            throw new IllegalArgumentException("a cluster that is confined to its directory has no other places");
        }
    }

    /** A cluster whose caller vouches for the links into {@code roots}, as on the command line. */
    public ClusterLocation(Path dataDirectory, List<Path> roots, Map<String, Path> links) {
        this(dataDirectory, roots, links, Confinement.NONE, List::of);
    }

    /** A cluster that lies wholly inside its data directory. */
    public static ClusterLocation of(Path dataDirectory) {
        return new ClusterLocation(dataDirectory, List.of(dataDirectory), Map.of(), Confinement.DIRECTORY, List::of);
    }

    /** Whether every link must stay within the roots. */
    public boolean confined() {
        return confinement != Confinement.NONE;
    }

    /** What a printed command needs after the directory to follow the same links. Each flag has a space before it. */
    public String flags() {
        StringBuilder flags = new StringBuilder();
        roots.stream()
                .filter(root -> !confined() && !root.equals(dataDirectory))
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
