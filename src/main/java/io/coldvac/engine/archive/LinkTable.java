package io.coldvac.engine.archive;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** The symbolic links of an archive. They exist here alone until each is known to stay inside the data directory. */
final class LinkTable {
    static final int MAX_TARGET_CHARS = 1024;
    private static final int MAX_LINKS = 10_000;

    /** Linux's own limit. */
    private static final int MAX_HOPS = 40;

    /** A link keeps its first path, from which its target is to be read, wherever its directory is moved. */
    private final Map<Path, String> targets = new TreeMap<>();

    private final Map<Path, Path> origins = new TreeMap<>();

    void add(Path link, String target) {
        if (targets.size() >= MAX_LINKS || target.length() > MAX_TARGET_CHARS) {
            throw UploadBudget.excessive("The archive has more than " + MAX_LINKS + " symbolic links, or one with a "
                    + "target of more than " + MAX_TARGET_CHARS + " characters. Archive the data directory alone.");
        }
        targets.put(link, target);
        origins.put(link, link);
    }

    boolean contains(Path link) {
        return origins.containsKey(link);
    }

    List<Path> all() {
        return List.copyOf(origins.keySet());
    }

    String target(Path link) {
        return Objects.requireNonNull(targets.get(origins.get(link)));
    }

    void remove(Path link) {
        origins.remove(link);
    }

    void move(Path from, Path to) {
        for (Path link : all()) {
            if (link.startsWith(from)) {
                origins.put(to.resolve(from.relativize(link)), Objects.requireNonNull(origins.remove(link)));
            }
        }
    }

    /**
     * Where a link led when it was archived, with the links on the way followed as the kernel would. Empty if it
     * leaves its archive or loops.
     */
    Optional<Path> resolve(Path link) {
        Path at = Objects.requireNonNull(origins.get(link));
        Deque<String> ahead = new ArrayDeque<>();
        int hops = 0;
        while (true) {
            String target = targets.get(at);
            if (target != null) {
                if (target.startsWith("/") || ++hops > MAX_HOPS) {
                    return Optional.empty();
                }
                EntryNames.steps(target).reversed().forEach(ahead::addFirst);
                at = EntryNames.parent(at);
            }
            String step = ahead.pollFirst();
            if (step == null) {
                return Optional.of(at);
            }
            at = step.equals("..") ? EntryNames.parent(at) : at.resolve(EntryNames.toPath(step));
            if (at.equals(EntryNames.TOP)) {
                // Each archive has a directory of its own below the top.
                return Optional.empty();
            }
        }
    }
}
