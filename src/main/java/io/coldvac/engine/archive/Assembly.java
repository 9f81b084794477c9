package io.coldvac.engine.archive;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes one self-contained data directory of what an upload brought. */
public final class Assembly {
    /** What initdb makes and may stay empty. PostgreSQL does not start, or cannot checkpoint, without them. */
    private static final List<String> STANDARD_DIRECTORIES = List.of(
            "pg_commit_ts",
            "pg_dynshmem",
            "pg_logical/mappings",
            "pg_logical/snapshots",
            "pg_multixact/members",
            "pg_multixact/offsets",
            "pg_notify",
            "pg_replslot",
            "pg_serial",
            "pg_snapshots",
            "pg_stat",
            "pg_stat_tmp",
            "pg_subtrans",
            "pg_tblspc",
            "pg_twophase");

    private final Unpacker unpacker;
    private final StagingTree tree;
    private final Survey survey;
    private final Path data;

    private Assembly(Unpacker unpacker, Survey survey) {
        this.unpacker = unpacker;
        this.tree = unpacker.tree();
        this.survey = survey;
        this.data = survey.dataDirectories().getFirst();
    }

    /** Moves the finished data directory to the target, which must be on the same file system. */
    public static Attributes assemble(Unpacker unpacker, Path target) throws IOException {
        Survey survey = Survey.of(unpacker.tree());
        if (survey.dataDirectories().isEmpty()) {
            for (Path archive : survey.archives()) {
                unpacker.unpackInner(archive);
            }
            survey = Survey.of(unpacker.tree());
        }
        if (survey.dataDirectories().isEmpty()) {
            throw noDataDirectory(unpacker.tree(), survey);
        }
        if (survey.dataDirectories().size() > 1) {
            throw severalDataDirectories(unpacker, survey);
        }
        return new Assembly(unpacker, survey).finish(target);
    }

    /** Unpacks and assembles one archive with no limits, for one that does not come over the network. */
    public static Attributes ofTrusted(String fileName, InputStream archive, Path scratch, Path target)
            throws IOException {
        Unpacker unpacker = new Unpacker(scratch, new UploadBudget(UploadLimits.NONE, -1, scratch));
        try {
            unpacker.unpack(fileName, archive);
            return assemble(unpacker, target);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private Attributes finish(Path target) throws IOException {
        Path onDisk = tree.onDisk(data);
        LinkPlacement links = new LinkPlacement(tree, data);
        for (Path link : links.tablespaceLinks()) {
            adopt(String.valueOf(link.getFileName()), link);
        }
        links.pullTargetsIn();
        for (String oid : BackupFiles.missingTablespaces(onDisk)) {
            adopt(oid, data.resolve(BackupFiles.TABLESPACES).resolve(oid));
        }
        adopt(BackupFiles.WAL, data.resolve(BackupFiles.WAL));
        addStandardDirectories();
        links.createTheRest();
        BackupFiles.dropMapIfComplete(onDisk);

        int mode = Modes.dataDirectory((int) Files.getAttribute(onDisk, "unix:mode") & Modes.PERMISSIONS);
        Files.setAttribute(onDisk, "unix:mode", mode);
        tree.ledger().setMode(data, mode, mode);
        Files.move(onDisk, target);
        return tree.ledger().below(data);
    }

    /** Puts the content of the archive with this stem, if one came, in its place in the data directory. */
    private void adopt(String stem, Path place) throws IOException {
        Optional<Path> content = contentOf(stem);
        if (content.isPresent()) {
            tree.links().remove(place);
            merge(content.get(), place);
        }
    }

    private Optional<Path> contentOf(String stem) throws IOException {
        Optional<Path> unpacked = unpacked(stem);
        if (unpacked.isPresent()) {
            return unpacked;
        }
        Optional<Path> packed = packed(stem);
        if (packed.isPresent()) {
            unpacker.unpackInner(packed.get());
            return unpacked(stem);
        }
        // The sender has unpacked each archive into a directory of its name.
        Path sibling = data.resolveSibling(stem);
        return data.getNameCount() > 1 && !sibling.equals(data) && tree.isDirectory(sibling)
                ? Optional.of(sibling)
                : Optional.empty();
    }

    private Optional<Path> unpacked(String stem) {
        return unpacker.archives().entrySet().stream()
                .filter(archive -> hasStem(archive.getValue(), stem))
                .map(Map.Entry::getKey)
                .filter(directory -> !data.startsWith(directory) && tree.isDirectory(directory))
                .findFirst();
    }

    /** Looks outside the data directory, and at its top, where it lies if base.tar was unpacked on the spot. */
    private Optional<Path> packed(String stem) throws IOException {
        try (var top = Files.list(tree.onDisk(data))) {
            return Stream.concat(
                            survey.archives().stream(),
                            top.map(file -> data.resolve(requireNonNull(file.getFileName()))))
                    .filter(file -> hasStem(String.valueOf(file.getFileName()), stem) && tree.isFile(file))
                    .findFirst();
        }
    }

    private static boolean hasStem(String fileName, String stem) {
        return BackupFiles.stem(fileName).filter(stem::equals).isPresent();
    }

    private void merge(Path from, Path to) throws IOException {
        if (!tree.isDirectory(to)) {
            tree.move(from, to);
        } else if (tree.isDirectory(from)) {
            try (DirectoryStream<Path> content = Files.newDirectoryStream(tree.onDisk(from))) {
                for (Path child : content) {
                    Path name = requireNonNull(child.getFileName());
                    merge(from.resolve(name), to.resolve(name));
                }
            }
        }
    }

    /**
     * Only for an archive that cannot have listed them. Otherwise a missing pg_twophase or pg_replslot was left out,
     * perhaps with content, and admission has to see that.
     */
    private void addStandardDirectories() {
        if (!tree.listsEmptyDirectories()) {
            STANDARD_DIRECTORIES.forEach(name -> tree.makeDirectory(data.resolve(name)));
            if (tree.isDirectory(data.resolve(BackupFiles.WAL))) {
                tree.makeDirectory(data.resolve("pg_wal/archive_status"));
            }
        }
    }

    private static ColdvacException noDataDirectory(StagingTree tree, Survey survey) {
        for (Path file : survey.others()) {
            Optional<ColdvacException> dump =
                    Dumps.recognise(tree.onDisk(EntryNames.parent(file))).or(() -> Dumps.recognise(tree.onDisk(file)));
            if (dump.isPresent()) {
                return dump.get();
            }
        }
        // Often the data directory itself was a link, and tar took the link alone.
        new LinkPlacement(tree, EntryNames.TOP).refuseEscapes();
        String found =
                survey.others().stream().limit(3).map(StagingTree::describe).collect(Collectors.joining(", "));
        return new ColdvacException(
                ErrorCode.NOT_A_CLUSTER,
                "The archive holds no PostgreSQL data directory, which has PG_VERSION and global/pg_control. It has "
                        + (found.isEmpty() ? "no files" : "files such as " + found)
                        + ". Archive a whole data directory with tar -C DATA_DIR -cf image.tar . or, of "
                        + "pg_basebackup's archives, send base.tar first or all of them together.");
    }

    private static ColdvacException severalDataDirectories(Unpacker unpacker, Survey survey) {
        String found = survey.dataDirectories().stream()
                .map(directory -> {
                    String archive = unpacker.archives().getOrDefault(directory.getName(0), "");
                    return StagingTree.describe(directory)
                            + (archive.isEmpty() ? "" : " in " + EntryNames.quote(archive));
                })
                .collect(Collectors.joining(" and "));
        return new ColdvacException(
                ErrorCode.INVALID_ARCHIVE,
                "The archive holds more than one data directory: " + found
                        + ". An image is one cluster, so upload each by itself: tar -C DATA_DIR -cf image.tar .");
    }
}
