package io.coldvac.engine.archive;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import org.apache.commons.io.function.Uncheck;

/**
 * The directory that an upload is unpacked into. All paths are relative to its top.
 *
 * <p>A failure to read the archive is an {@link IOException}, and a failure to write here an {@link
 * UncheckedIOException}: one is the sender's to mend and the other the operator's.
 */
final class StagingTree {
    private final Path top;
    private final UploadBudget budget;
    private final AttributeLedger ledger = new AttributeLedger();
    private final LinkTable links = new LinkTable();
    private final byte[] buffer = new byte[256 << 10];
    private boolean listsEmptyDirectories;

    StagingTree(Path top, UploadBudget budget) {
        this.top = top;
        this.budget = budget;
    }

    Path onDisk(Path path) {
        return top.resolve(path);
    }

    boolean isDirectory(Path path) {
        return Files.isDirectory(onDisk(path), NOFOLLOW_LINKS);
    }

    boolean isFile(Path path) {
        return Files.isRegularFile(onDisk(path), NOFOLLOW_LINKS);
    }

    LinkTable links() {
        return links;
    }

    AttributeLedger ledger() {
        return ledger;
    }

    /** False for an archive of files alone, as {@code zip -D} and most scripts make it. */
    boolean listsEmptyDirectories() {
        return listsEmptyDirectories;
    }

    void addDirectory(Entry entry) {
        listsEmptyDirectories = true;
        if (isDirectory(entry.path()) && !Objects.equals(entry.owner(), ledger.ownerOf(entry.path()))) {
            pinOwnersInside(entry.path());
        }
        makeDirectories(entry.path(), entry);
        ledger.setOwner(entry.path(), entry.owner());
        setMode(entry, Modes.PRIVATE_DIRECTORY);
    }

    /** A later entry of the same name wins, as it does with tar. */
    void addFile(Entry entry, long bytes, InputStream content) throws IOException {
        budget.expect(bytes);
        claim(entry);
        Path file = onDisk(entry.path());
        if (write(content, file, bytes) != bytes) {
            throw new EOFException(describe(entry.path()) + " is not as long as its header says");
        }
        ledger.setOwner(entry.path(), entry.owner());
        setMode(entry, Modes.PRIVATE_FILE);
        if (entry.modified() != null) {
            Uncheck.run(() -> Files.setLastModifiedTime(file, requireNonNull(entry.modified())));
        }
    }

    /** Becomes a copy, because the engine does not write to a file that has a second name. */
    void addHardLink(Entry entry, Path target) throws IOException {
        if (!isFile(target)) {
            throw new IOException(describe(entry.path()) + " is a hard link to a file that is not in the archive");
        }
        if (!target.equals(entry.path())) {
            try (InputStream content = Files.newInputStream(onDisk(target))) {
                addFile(entry, Files.size(onDisk(target)), content);
            }
        }
    }

    void addSymbolicLink(Entry entry, String target) {
        claim(entry);
        Uncheck.run(() -> Files.deleteIfExists(onDisk(entry.path())));
        links.add(entry.path(), target);
    }

    /** Puts a stream that can only be read by seeking into a file beside the tree. */
    Path spool(InputStream content) throws IOException {
        Path file = Uncheck.get(() -> Files.createTempFile(requireNonNull(top.getParent()), "spool", null));
        write(content, file, Long.MAX_VALUE);
        return file;
    }

    /** Moves a file or directory with all that is known about it. A directory in the way must be empty. */
    void move(Path from, Path to) throws IOException {
        makeDirectory(EntryNames.parent(to));
        Files.move(onDisk(from), onDisk(to), StandardCopyOption.REPLACE_EXISTING);
        ledger.move(from, to);
        links.move(from, to);
    }

    /** Makes a directory that the archive left out, in the manner of those around it. */
    void makeDirectory(Path path) {
        makeDirectories(path, new Entry(path, Modes.PRIVATE_DIRECTORY, null, null));
    }

    /** A path as the sender knows it. */
    static String describe(Path path) {
        String text = EntryNames.toText(path).replaceFirst("^\\d+/?", "");
        return EntryNames.quote(text.isEmpty() ? "./" : text);
    }

    private void claim(Entry entry) {
        makeDirectories(EntryNames.parent(entry.path()), entry);
        if (isDirectory(entry.path())
                || links.contains(entry.path())
                || entry.path().getNameCount() == 1) {
            throw conflict(entry.path(), entry);
        }
    }

    private void makeDirectories(Path path, Entry cause) {
        if (isDirectory(path)) {
            return;
        }
        makeDirectories(EntryNames.parent(path), cause);
        if (isFile(path) || links.contains(path)) {
            throw conflict(path, cause);
        }
        if (!path.equals(cause.path())) {
            budget.countEntry();
        }
        Uncheck.run(() -> Files.setAttribute(
                Files.createDirectory(onDisk(path)), "unix:mode", Modes.directoryAround(cause.mode())));
        ledger.setOwner(path, cause.owner());
    }

    private ColdvacException conflict(Path path, Entry entry) {
        if (links.contains(path)) {
            return new ColdvacException(
                    ErrorCode.UNSAFE_PATH,
                    "The entry " + describe(entry.path()) + " would be written through the link " + describe(path)
                            + ", which could lead outside the image. Make the archive with links followed (tar -h).");
        }
        return new ColdvacException(
                ErrorCode.INVALID_ARCHIVE,
                "The archive has " + describe(path) + " both as a directory and as something else. Make it afresh.");
    }

    /** For an archive that lists a directory after its content, which must not pass to the directory's owner. */
    private void pinOwnersInside(Path directory) {
        try (DirectoryStream<Path> content = Files.newDirectoryStream(onDisk(directory))) {
            content.forEach(child -> ledger.pinOwner(top.relativize(child)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void setMode(Entry entry, int needed) {
        int original = entry.mode() == 0 ? needed : entry.mode();
        Uncheck.run(() -> Files.setAttribute(onDisk(entry.path()), "unix:mode", original | needed));
        ledger.setMode(entry.path(), original, original | needed);
    }

    /** Returns the bytes read, and stops as soon as they are more than expected. */
    private long write(InputStream content, Path file, long expectedBytes) throws IOException {
        OutputStream out = Uncheck.get(() -> Files.newOutputStream(file));
        try {
            long total = 0;
            while (total <= expectedBytes) {
                int count = content.readNBytes(buffer, 0, buffer.length);
                if (count == 0) {
                    break;
                }
                total += count;
                budget.countUnpacked(count);
                Uncheck.run(() -> out.write(buffer, 0, count));
            }
            return total;
        } finally {
            Uncheck.run(out::close);
        }
    }
}
