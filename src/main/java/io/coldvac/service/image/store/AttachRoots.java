package io.coldvac.service.image.store;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.layout.ClusterLocation;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** The directories that the operator has opened to callers. Links are resolved before a path is held against them. */
@Component
public final class AttachRoots {
    private final List<Path> roots;

    AttachRoots(ImageProperties settings) {
        roots = settings.attachRoots();
    }

    /** Resolved anew each time, since a volume may be mounted after the service has started. */
    List<Path> resolved() {
        return roots.stream().map(AttachRoots::resolve).toList();
    }

    /** The real path of something that a caller has named. Of a place outside the roots, it does not tell if it exists. */
    public Path admit(String typed) {
        Path path;
        try {
            path = resolve(Path.of(typed).toAbsolutePath());
        } catch (InvalidPathException e) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST, "The path is not one that a file can have: " + e.getReason() + ".", e);
        }
        requireInside(path, typed);
        try {
            Path real = path.toRealPath();
            requireInside(real, typed);
            return real;
        } catch (NoSuchFileException e) {
            throw new ColdvacException(
                    ErrorCode.NOT_A_CLUSTER,
                    typed + " does not exist. Give the path as the service sees it, on its own machine.",
                    e);
        } catch (IOException e) {
            throw new ColdvacException(
                    ErrorCode.NOT_A_CLUSTER,
                    ColdvacException.io("open", typed, e).getMessage(),
                    e);
        }
    }

    /** The roots may have changed since a directory was attached, or a link may have taken its place. */
    public void recheck(ClusterLocation location) {
        Stream.concat(Stream.of(location.dataDirectory()), location.links().values().stream())
                .forEach(path -> requireInside(resolve(path), path.toString()));
    }

    private void requireInside(Path path, String typed) {
        if (roots.isEmpty()) {
            throw new ColdvacException(
                    ErrorCode.PATH_NOT_ALLOWED,
                    "No directory can be attached, since the service has no attach root. Start it with "
                            + "--coldvac.attach-roots=DIR, or upload an archive with PUT /api/v1/images/{name}.");
        }
        if (resolved().stream().noneMatch(path::startsWith)) {
            throw new ColdvacException(
                    ErrorCode.PATH_NOT_ALLOWED,
                    typed + " is not under an attach root, once its links are followed. The roots are " + roots
                            + ". Move it there, or add a root to coldvac.attach-roots.");
        }
    }

    /** Follows links as far as the path exists. */
    private static Path resolve(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            Path parent = path.getParent();
            return parent == null
                    ? path
                    : resolve(parent)
                            .resolve(requireNonNull(path.getFileName()))
                            .normalize();
        }
    }
}
