package io.coldvac.engine.layout;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Decides where a path inside a data directory really leads. A link out of the directory is followed if the request
 * vouches for it or the directory proves it to be its own, and never to files that another data directory uses.
 */
public final class LinkPolicy {
    private final Storage storage;
    private final ClusterLocation location;
    private final Path dataDirectory;
    private final List<Path> roots;
    private final List<Path> mapped;
    private final LinkOwnership ownership;

    /** The real places that have been accepted, each with its name within the data directory. */
    private final Map<Path, Path> accepted = new ConcurrentHashMap<>();

    public LinkPolicy(Storage storage, ClusterLocation location) {
        this.storage = storage;
        this.location = location;
        try {
            dataDirectory = storage.realPath(location.dataDirectory());
        } catch (IOException e) {
            throw ColdvacException.io("open", location.dataDirectory(), e);
        }
        roots = location.roots().stream().map(this::realOrPlain).toList();
        mapped = location.links().values().stream().map(this::realOrPlain).toList();
        ownership = new LinkOwnership(storage, location, dataDirectory);
        accepted.put(dataDirectory, Path.of(""));
    }

    public Path dataDirectory() {
        return dataDirectory;
    }

    /**
     * One of the cluster's own paths with its links resolved. One that does not exist is returned as it is, for its
     * reader to report.
     */
    public Path follow(Path path) {
        Path parent = path.getParent();
        if (accepted.containsKey(path)) {
            return path;
        }
        if (parent == null || path.endsWith("..")) {
            throw refusal(ErrorCode.LINK_NOT_ALLOWED, path.toString(), "is not one of this cluster's files.");
        }
        Path entry = follow(parent).resolve(path.getName(path.getNameCount() - 1));
        return SmallFiles.is(FileStatus.Type.LINK, storage, entry) ? accept(nameOf(entry), entry) : entry;
    }

    /** The real path of {@code place}, which stands for the link {@code name}, if it may be used. */
    Path accept(String name, Path place) {
        Path real;
        try {
            real = storage.realPath(place);
        } catch (NoSuchFileException | AccessDeniedException e) {
            throw unreachable(name, place, e);
        } catch (IOException e) {
            throw ColdvacException.io("open", place, e);
        }
        if (!real.startsWith(dataDirectory) && !accepted.containsKey(real)) {
            judge(name, real);
            accepted.put(real, Path.of(name));
        }
        return real;
    }

    /** The real path of a file that is only read and need not be the cluster's own, such as an included setting. */
    Path followWithinRoots(Path path) {
        Path real = realOrPlain(path);
        if (!isUnder(roots, real)
                && !isUnder(mapped, real)
                && accepted.keySet().stream().noneMatch(real::startsWith)) {
            throw refusal(ErrorCode.LINK_NOT_ALLOWED, path.toString(), "lies outside the allowed roots.");
        }
        return real;
    }

    private void judge(String name, Path place) {
        requireWithinLimits(name, place);
        Optional<Path> rival = ownership.rival(name, place);
        if (rival.isPresent()) {
            throw shared(name, place, rival.get());
        }
        boolean vouched = isUnder(mapped, place) || (!location.confined() && isUnder(roots, place));
        if (!vouched && !ownership.isProven(name, place)) {
            throw refusal(
                    ErrorCode.LINK_NOT_ALLOWED,
                    name,
                    "is a link to " + place + ", and nothing shows that the files there are this directory's own. In a"
                            + " copy such a link still points at the original, which may be in production. If this is a"
                            + " copy, " + copyAdvice(name) + " If no other data directory uses them, "
                            + (location.confined()
                                    ? "detach the image and attach it again with \"links\": {\"" + name + "\": \""
                                            + place + "\"}."
                                    : "add" + ClusterLocation.flag(name, place) + " to the command."));
        }
    }

    private void requireWithinLimits(String name, Path place) {
        if (location.confined() && !place.startsWith(dataDirectory) && !isUnder(roots, place)) {
            throw refusal(
                    ErrorCode.LINK_NOT_ALLOWED,
                    name,
                    "is a link to " + place + ", outside the allowed roots. In a copy such a link still points at the"
                            + " original, which may be in production. If this is a copy, " + copyAdvice(name)
                            + " If the files are this cluster's own, add their place to the roots.");
        }
    }

    private ColdvacException shared(String name, Path place, Path rival) {
        String other = location.confined() && !isUnder(roots, rival)
                ? "a data directory outside the roots"
                : "the data directory " + rival;
        return refusal(
                ErrorCode.LINK_NOT_ALLOWED,
                name,
                "leads to " + place + ", which " + other + " uses too. One of the two is a copy, and a job here would"
                        + " damage the other, so no option allows it. If this is the copy, " + copyAdvice(name)
                        + " If the other is no longer needed, detach and remove it, but not " + place + ".");
    }

    private static String copyAdvice(String name) {
        boolean mappable = name.equals("pg_wal") || name.matches("pg_tblspc/\\d+");
        return "give it files of its own, copied at the same moment as the rest, and point the link at them"
                + (mappable ? " or map " + name + " to them." : ".");
    }

    private ColdvacException unreachable(String name, Path place, IOException cause) {
        Path target = place;
        try {
            if (SmallFiles.is(FileStatus.Type.LINK, storage, place)) {
                target = place.resolveSibling(storage.readLink(place)).normalize();
            }
        } catch (IOException e) {
            return ColdvacException.io("open", place, e);
        }
        // Checked first, so that the reply does not tell what exists outside the roots.
        requireWithinLimits(name, target);
        return cause instanceof AccessDeniedException
                ? ColdvacException.io("open", place, cause)
                : refusal(
                        isUnder(roots, target) ? ErrorCode.MISSING_FILE : ErrorCode.LINK_NOT_ALLOWED,
                        name,
                        "is a link to " + target + ", which does not exist. Mount that directory. If this is a copy, "
                                + copyAdvice(name));
    }

    private String nameOf(Path entry) {
        for (Path above = entry.getParent(); above != null; above = above.getParent()) {
            Path name = accepted.get(above);
            if (name != null) {
                return name.resolve(above.relativize(entry)).toString();
            }
        }
        return entry.toString();
    }

    private static boolean isUnder(List<Path> places, Path path) {
        return places.stream().anyMatch(path::startsWith);
    }

    private static ColdvacException refusal(ErrorCode code, String name, String what) {
        return new ColdvacException(code, name + " " + what, null, null, name, null);
    }

    private Path realOrPlain(Path path) {
        try {
            return storage.realPath(path);
        } catch (IOException e) {
            // A root that is not there allows nothing that exists.
            return path.toAbsolutePath().normalize();
        }
    }
}
