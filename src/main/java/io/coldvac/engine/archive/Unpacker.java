package io.coldvac.engine.archive;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.io.input.CloseShieldInputStream;

/** Unpacks the archives of one upload, each into a numbered directory of its own. */
public final class Unpacker {
    private final StagingTree tree;
    private final UploadBudget budget;
    private final Map<Path, String> archives = new LinkedHashMap<>();

    /** The scratch directory must be empty, and is the caller's to remove. */
    public Unpacker(Path scratch, UploadBudget budget) throws IOException {
        this.budget = budget;
        this.tree = new StagingTree(Files.createDirectory(scratch.resolve("tree")), budget);
    }

    /**
     * Unpacks one archive.
     *
     * @param fileName empty if it has none. It does not tell the format, but it is all that tells pg_basebackup's
     *     archives apart.
     */
    public void unpack(String fileName, InputStream source) {
        Path directory = Path.of(String.valueOf(archives.size()));
        archives.put(directory, fileName);
        String subject = fileName.isEmpty() ? "The upload" : EntryNames.quote(fileName);
        try (Content content = Content.open(CloseShieldInputStream.wrap(source))) {
            switch (content.kind()) {
                case TAR -> new TarReader(tree, budget, directory).read(content.stream());
                case ZIP -> readZip(content.stream(), directory);
                case ARCHIVE_DUMP, SQL_DUMP ->
                    throw Dumps.refusal(content.kind()).orElseThrow();
                case EMPTY -> throw notAnArchive(subject + " is empty");
                case XZ -> throw notAnArchive(subject + " is compressed with xz");
                case GZIP, ZSTD, LZ4, BZIP2, UNKNOWN -> throw notAnArchive(subject + " is not an archive");
            }
        } catch (ColdvacException | UncheckedIOException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // The archive libraries answer malformed input with all sorts of unchecked exceptions.
            throw broken(subject, e);
        }
        tree.makeDirectory(directory);
    }

    /** The directory with the content of the one archive that came, for an upload that is no data directory. */
    public Path soleContent() {
        if (archives.size() != 1) {
            throw new ColdvacException(
                    ErrorCode.INVALID_REQUEST,
                    "The request holds " + archives.size() + " archives. Send one at a time.");
        }
        new LinkPlacement(tree, EntryNames.TOP).refuseEscapes();
        return tree.onDisk(archives.keySet().iterator().next());
    }

    /** The refusal for input that cannot be read to its end. */
    public static ColdvacException broken(String subject, Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ColdvacException refusal) {
                return refusal;
            }
        }
        String reason = failure.getMessage() == null ? "it ends too early" : failure.getMessage();
        return new ColdvacException(
                ErrorCode.INVALID_ARCHIVE,
                subject + " is truncated or damaged (" + reason + "). Check the archive and try again. Send it "
                        + "with curl -T or --data-binary: curl -d alters binary data.",
                failure);
    }

    StagingTree tree() {
        return tree;
    }

    /** The file name of each archive so far, by its directory in the tree. */
    Map<Path, String> archives() {
        return archives;
    }

    /** Replaces a file of the tree by its content. */
    void unpackInner(Path file) throws IOException {
        Path onDisk = tree.onDisk(file);
        budget.refund(Files.size(onDisk));
        try (InputStream source = Files.newInputStream(onDisk)) {
            unpack(String.valueOf(file.getFileName()), source);
        }
        Files.delete(onDisk);
    }

    private void readZip(InputStream source, Path directory) throws IOException {
        Path spool = tree.spool(source);
        budget.refund(Files.size(spool));
        new ZipReader(tree, budget, directory).read(spool);
        Uncheck.run(() -> Files.delete(spool));
    }

    private static ColdvacException notAnArchive(String cause) {
        return new ColdvacException(
                ErrorCode.INVALID_ARCHIVE,
                cause + ". Send a data directory as tar, tar.gz, tar.zst, tar.lz4, tar.bz2 or zip: "
                        + "tar -C DATA_DIR -cf image.tar . && curl -T image.tar URL");
    }
}
