package io.coldvac.engine.archive;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Settles the links of an unpacked archive. A link of the data directory to something else in the archive is replaced
 * by that thing, one that stays inside the data directory is kept, and any other is refused.
 */
final class LinkPlacement {
    private final StagingTree tree;
    private final LinkTable links;
    private final Path data;

    LinkPlacement(StagingTree tree, Path data) {
        this.tree = tree;
        this.links = tree.links();
        this.data = data;
    }

    List<Path> tablespaceLinks() {
        return links.all().stream().filter(this::isTablespaceLink).toList();
    }

    void pullTargetsIn() throws IOException {
        for (Path link : links.all()) {
            if (!link.startsWith(data) || !links.contains(link)) {
                continue;
            }
            boolean storage = isTablespaceLink(link) || link.equals(data.resolve(BackupFiles.WAL));
            Optional<Path> target = links.resolve(link);
            if (storage && target.filter(tree::isDirectory).isEmpty()) {
                target = findArchivedTarget(link);
            }
            if (target.isPresent() && canPull(target.get(), link, storage)) {
                links.remove(link);
                tree.move(target.get(), link);
            }
        }
    }

    /** Each link is made to lead straight to its end, so that no chain of them can mean something else later. */
    void createTheRest() throws IOException {
        refuseEscapes();
        for (Path link : links.all()) {
            if (link.startsWith(data)) {
                Path target =
                        links.resolve(link).filter(end -> end.startsWith(data)).orElseThrow(() -> escape(link));
                Path relative = EntryNames.parent(link).relativize(target);
                Files.createSymbolicLink(tree.onDisk(link), relative.equals(EntryNames.TOP) ? Path.of(".") : relative);
            }
        }
    }

    void refuseEscapes() {
        for (Path link : links.all()) {
            if (links.resolve(link).isEmpty()) {
                throw escape(link);
            }
        }
    }

    private boolean isTablespaceLink(Path link) {
        return EntryNames.parent(link).equals(data.resolve(BackupFiles.TABLESPACES));
    }

    private boolean canPull(Path target, Path link, boolean storage) {
        return (tree.isDirectory(target) || tree.isFile(target))
                && !link.startsWith(target)
                && (storage || !target.startsWith(data));
    }

    /**
     * PostgreSQL's links are absolute, and an archive's names are not. Looks for the directory whose path in the
     * archive ends most like the link's target and that holds what it should. A tie is no answer.
     */
    private Optional<Path> findArchivedTarget(Path link) throws IOException {
        List<String> wanted = EntryNames.steps(links.target(link)).reversed();
        Path top = tree.onDisk(EntryNames.TOP);
        List<Path> candidates;
        try (Stream<Path> found = Files.find(
                top,
                Integer.MAX_VALUE,
                (path, kind) -> kind.isDirectory() && likeness(top.relativize(path), wanted) > 0)) {
            candidates = found.map(top::relativize).toList();
        }
        Optional<Path> best = Optional.empty();
        int bestLikeness = 0;
        for (Path candidate : candidates) {
            int likeness = likeness(candidate, wanted);
            if (likeness >= bestLikeness
                    && !candidate.startsWith(data.resolve(BackupFiles.TABLESPACES))
                    && suits(candidate, link)) {
                best = likeness == bestLikeness ? Optional.empty() : Optional.of(candidate);
                bestLikeness = likeness;
            }
        }
        return best;
    }

    private static int likeness(Path path, List<String> wantedFromEnd) {
        List<String> steps = EntryNames.steps(EntryNames.toText(path)).reversed();
        int same = 0;
        while (same < Math.min(steps.size() - 1, wantedFromEnd.size())
                && steps.get(same).equals(wantedFromEnd.get(same))) {
            same++;
        }
        return same;
    }

    private boolean suits(Path directory, Path link) throws IOException {
        return isTablespaceLink(link)
                ? BackupFiles.isTablespace(tree.onDisk(directory))
                : tree.isDirectory(directory.resolve("archive_status"));
    }

    private ColdvacException escape(Path link) {
        String fix = isTablespaceLink(link)
                ? "Make the archive with links followed (tar -h), or send the tablespace with it as "
                        + link.getFileName() + ".tar."
                : "Make the archive with links followed (tar -h), or leave the link out (tar --exclude).";
        return new ColdvacException(
                ErrorCode.UNSAFE_PATH,
                "The symbolic link " + StagingTree.describe(link) + " leads to " + EntryNames.quote(links.target(link))
                        + ", outside the image. " + fix);
    }
}
