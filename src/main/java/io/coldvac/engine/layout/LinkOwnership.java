package io.coldvac.engine.layout;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.io.SmallFiles;
import io.coldvac.engine.io.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Weighs the evidence on whose the files behind a link are. Nothing in them says so: a copy has its original's system
 * identifier. Other directories are only read, and one that cannot be read is no evidence either way.
 */
final class LinkOwnership {
    /** A link gets both of its times at once. This allows for a file system that reads its clock twice. */
    private static final Duration CLOCK_SLACK = Duration.ofMillis(20);

    private final Storage storage;
    private final ClusterLocation location;
    private final Path directory;
    private @Nullable List<Other> known;

    /** Another data directory, with the places that its links lead to or are mapped to. */
    private record Other(Path directory, List<Path> places) {}

    private interface Look<T> {
        T get() throws IOException;
    }

    LinkOwnership(Storage storage, ClusterLocation location, Path directory) {
        this.storage = storage;
        this.location = location;
        this.directory = directory;
    }

    /** Whether the last server ran on this very directory, through a link that did not come here with a copy. */
    boolean isProven(String link, Path place) {
        return ranOn(directory, directory) && !wasCopied(directory, link, place);
    }

    /** Another data directory that uses {@code place} too, and is not plainly a copy of this one. */
    Optional<Path> rival(String link, Path place) {
        for (Path above = place; above != null; above = above.getParent()) {
            if (isOtherCluster(above)) {
                return Optional.of(above);
            }
        }
        return Stream.concat(known().stream(), beside(place).flatMap(path -> describe(path, List.of()).stream()))
                .filter(other -> uses(other, link, place))
                .map(Other::directory)
                .filter(other -> !isCopyOfThis(other, link, place))
                .findFirst();
    }

    private boolean isCopyOfThis(Path other, String link, Path place) {
        if (ranOn(directory, other)) {
            return false;
        }
        return ranOn(other, directory)
                || (isProven(link, place) && !ranOn(other, other))
                || (wasCopied(other, link, place) && !wasCopied(directory, link, place) && !ranOn(other, other));
    }

    /** Clusters of other versions, and directories of other kinds, may lie in a tablespace's location too. */
    private boolean uses(Other other, String link, Path place) {
        return Stream.concat(other.places().stream(), real(other.directory().resolve(link)).stream())
                .anyMatch(theirs -> isSame(theirs, place)
                        || (place.startsWith(theirs)
                                && theirs.relativize(place).toString().startsWith("PG_")));
    }

    /** Where the last server ran, what else the caller knows of, and what lies where people put copies. */
    private synchronized List<Other> known() {
        if (known == null) {
            List<Other> found = new ArrayList<>();
            lastDirectory(directory).flatMap(last -> describe(last, List.of())).ifPresent(found::add);
            for (ClusterLocation neighbour : location.neighbours().get()) {
                describe(neighbour.dataDirectory(), neighbour.links().values()).ifPresent(found::add);
            }
            Path parent = directory.getParent();
            Stream<Path> cousins = parent == null
                    ? Stream.of()
                    : beside(parent).map(uncle -> uncle.resolve(parent.relativize(directory)));
            Stream.concat(beside(directory), cousins)
                    .forEach(path -> describe(path, List.of()).ifPresent(found::add));
            known = found;
        }
        return known;
    }

    private Optional<Other> describe(Path candidate, Collection<Path> mapped) {
        if (!isOtherCluster(candidate)) {
            return Optional.empty();
        }
        List<Path> places = Stream.of(
                        Stream.of(candidate.resolve("pg_wal")), within(candidate.resolve("pg_tblspc")), mapped.stream())
                .flatMap(links -> links)
                .flatMap(link -> real(link).stream())
                .toList();
        return real(candidate).map(path -> new Other(path, places));
    }

    /** pg_upgrade leaves two versions with one location, in which each has a directory of its own. */
    private boolean isOtherCluster(Path candidate) {
        return quietly(() -> storage.status(candidate.resolve(ControlFile.PATH)).isPresent()
                        && !isSame(candidate, directory)
                        && version(candidate).equals(version(directory)))
                .orElse(false);
    }

    private String version(Path dataDirectory) {
        return SmallFiles.text(storage, dataDirectory.resolve("PG_VERSION"), 16).strip();
    }

    private boolean ranOn(Path notesIn, Path candidate) {
        return lastDirectory(notesIn).filter(last -> isSame(last, candidate)).isPresent();
    }

    private Optional<Path> lastDirectory(Path notesIn) {
        return quietly(() -> LastServer.directory(storage, notesIn)).flatMap(last -> last);
    }

    /**
     * Whether the link was copied and its target was not. cp -a, rsync and tar give a new link the old one's time of
     * modification, so it is born later than that, and the target before. This still shows once a server has run on the
     * copy. A file system that keeps no time of birth reports that of modification, and nothing shows.
     */
    private static boolean wasCopied(Path dataDirectory, String link, Path place) {
        return quietly(() -> {
                    BasicFileAttributes found = attributes(dataDirectory.resolve(link));
                    Instant made = found.lastModifiedTime().toInstant();
                    return found.isSymbolicLink()
                            && found.creationTime().toInstant().isAfter(made.plus(CLOCK_SLACK))
                            && !attributes(place).creationTime().toInstant().isAfter(made);
                })
                .orElse(false);
    }

    private static BasicFileAttributes attributes(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    }

    /** A bind mount gives one directory two real paths. */
    private static boolean isSame(Path one, Path other) {
        return quietly(() -> Files.isSameFile(one, other)).orElse(false);
    }

    private Stream<Path> beside(Path path) {
        return Stream.ofNullable(path.getParent()).flatMap(this::within);
    }

    private Stream<Path> within(Path parent) {
        return quietly(() -> storage.list(parent)).orElse(List.of()).stream()
                .flatMap(name -> quietly(() -> parent.resolve(name)).stream());
    }

    private Optional<Path> real(Path path) {
        return quietly(() -> storage.realPath(path));
    }

    private static <T> Optional<T> quietly(Look<T> look) {
        try {
            return Optional.of(look.get());
        } catch (IOException | ColdvacException | InvalidPathException e) {
            return Optional.empty();
        }
    }
}
