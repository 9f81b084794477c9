package io.coldvac.cluster;

import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import io.coldvac.storage.Storage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Decides where a path inside a data directory really leads, and refuses the places that nobody vouched for. */
final class LinkPolicy {
    private final Storage storage;
    private final Path dataDirectory;
    private final List<Path> allowed = new ArrayList<>();

    LinkPolicy(Storage storage, ClusterLocation location) {
        this.storage = storage;
        try {
            dataDirectory = storage.realPath(location.dataDirectory());
        } catch (IOException e) {
            throw ColdvacException.io("open", location.dataDirectory(), e);
        }
        allowed.add(dataDirectory);
        location.roots().forEach(root -> allowed.add(realOrPlain(root)));
        location.links().values().forEach(place -> allowed.add(realOrPlain(place)));
    }

    Path dataDirectory() {
        return dataDirectory;
    }

    /** The path with its links resolved. One that does not exist is returned as it is, for its reader to report. */
    Path follow(Path path) {
        try {
            if (storage.status(path).isEmpty()) {
                Path parent = path.getParent();
                return parent == null ? path : follow(parent).resolve(path.getName(path.getNameCount() - 1));
            }
            Path real = realTarget(path);
            requireAllowed(path, real);
            return real;
        } catch (IOException e) {
            throw ColdvacException.io("open", path, e);
        }
    }

    private Path realTarget(Path path) throws IOException {
        try {
            return storage.realPath(path);
        } catch (NoSuchFileException | AccessDeniedException e) {
            Path target = path.resolveSibling(storage.readLink(path)).normalize();
            // Checked first, so that the reply does not tell what exists outside the roots.
            requireAllowed(path, target);
            if (e instanceof AccessDeniedException) {
                throw e;
            }
            throw refusal(
                    ErrorCode.MISSING_FILE, path, target + ", which does not exist. Mount or copy that directory");
        }
    }

    private void requireAllowed(Path path, Path target) {
        if (allowed.stream().noneMatch(target::startsWith)) {
            throw refusal(
                    ErrorCode.LINK_NOT_ALLOWED,
                    path,
                    target + ", outside the allowed roots. In a copied data directory such a link still points at the"
                            + " original, which may be in production. If the files there are this cluster's own, add"
                            + " their place to the roots");
        }
    }

    private ColdvacException refusal(ErrorCode code, Path path, String whereAndFix) {
        String name = (path.startsWith(dataDirectory) ? dataDirectory.relativize(path) : path).toString();
        boolean mappable = name.equals("pg_wal") || name.matches("pg_tblspc/\\d+");
        String message = name + " is a link to " + whereAndFix
                + (mappable ? ", or map " + name + " to the place of this cluster's files." : ".");
        return new ColdvacException(code, message, null, null, name, null);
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
