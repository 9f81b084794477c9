package io.coldvac.engine.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.jspecify.annotations.Nullable;

/**
 * Streams one tar archive into a staging tree. It is stricter than tar about where the archive ends: a cluster that
 * lacks its last few files looks just like a whole one.
 */
final class TarReader {
    /** The library holds long names, pax records and sparse maps in memory, however large they claim to be. */
    private static final int MAX_HEADER_BYTES = 2 << 20;

    private static final int MAX_OWNER_CHARS = 256;
    private static final byte VOLUME_LABEL = 'V';
    private static final byte DUMP_DIRECTORY = 'D';

    private final StagingTree tree;
    private final UploadBudget budget;
    private final Path directory;
    private long headerBytesLeft = Long.MAX_VALUE;
    private boolean sawEndMarker;

    TarReader(StagingTree tree, UploadBudget budget, Path directory) {
        this.tree = tree;
        this.budget = budget;
        this.directory = directory;
    }

    void read(InputStream source) throws IOException {
        try (TarArchiveInputStream tar = new EndAwareStream(new MeteredStream(source, this::countHeaderBytes))) {
            for (TarArchiveEntry member = next(tar); member != null; member = next(tar)) {
                budget.countEntry();
                add(member, tar);
                new MeteredStream(tar, budget::countUnpacked).transferTo(OutputStream.nullOutputStream());
            }
        }
        if (!sawEndMarker) {
            throw new EOFException("it stops before tar's end marker");
        }
        checkOnlyPaddingFollows(source);
    }

    private @Nullable TarArchiveEntry next(TarArchiveInputStream tar) throws IOException {
        headerBytesLeft = MAX_HEADER_BYTES;
        TarArchiveEntry member = tar.getNextEntry();
        headerBytesLeft = Long.MAX_VALUE;
        if (member != null && !member.isCheckSumOK()) {
            throw new IOException("the header of " + EntryNames.quote(member.getName()) + " fails its checksum");
        }
        return member;
    }

    private void countHeaderBytes(int count) {
        headerBytesLeft -= count;
        if (headerBytesLeft < 0) {
            throw UploadBudget.excessive("An entry's header is larger than the limit of " + (MAX_HEADER_BYTES >> 20)
                    + " MB. Make the archive without extended attributes and without --sparse.");
        }
    }

    private void add(TarArchiveEntry member, InputStream content) throws IOException {
        if (member.getLinkFlag() == VOLUME_LABEL) {
            return;
        }
        Entry entry = new Entry(
                directory.resolve(EntryNames.toPath(member.getName())),
                member.getMode() & Modes.PERMISSIONS,
                ownerOf(member),
                member.getLastModifiedTime());
        if (entry.isDebris()) {
            return;
        }
        if (member.isSymbolicLink()) {
            tree.addSymbolicLink(entry, member.getLinkName());
        } else if (member.isLink()) {
            tree.addHardLink(entry, directory.resolve(EntryNames.toPath(member.getLinkName())));
        } else if (member.isDirectory() || member.getLinkFlag() == DUMP_DIRECTORY) {
            tree.addDirectory(entry);
        } else if (isRegular(member.getLinkFlag())) {
            tree.addFile(entry, member.getRealSize(), content);
        } else {
            throw new ColdvacException(
                    ErrorCode.UNSAFE_PATH,
                    "The entry " + EntryNames.quote(member.getName()) + " is a device, a pipe or another special file, "
                            + "which no data directory needs. Leave it out with tar --exclude.");
        }
    }

    private static boolean isRegular(byte type) {
        return type == TarConstants.LF_NORMAL
                || type == TarConstants.LF_OLDNORM
                || type == TarConstants.LF_CONTIG
                || type == TarConstants.LF_GNUTYPE_SPARSE;
    }

    private static Owner ownerOf(TarArchiveEntry member) throws IOException {
        if (member.getUserName().length() + member.getGroupName().length() > MAX_OWNER_CHARS) {
            throw new IOException("the owner of " + EntryNames.quote(member.getName()) + " has an impossible name");
        }
        return new Owner(member.getLongUserId(), member.getLongGroupId(), member.getUserName(), member.getGroupName());
    }

    /** Reading to the end also makes a decompressor check its own checksum. */
    private void checkOnlyPaddingFollows(InputStream source) throws IOException {
        byte[] buffer = new byte[8192];
        for (int count = source.read(buffer); count >= 0; count = source.read(buffer)) {
            budget.countUnpacked(count);
            for (int i = 0; i < count; i++) {
                if (buffer[i] != 0) {
                    throw new IOException("data follows tar's end marker, as if two archives had been joined");
                }
            }
        }
    }

    /** The library takes the end of the input for the end of the archive. */
    private final class EndAwareStream extends TarArchiveInputStream {
        EndAwareStream(InputStream source) {
            // With blocks of one record it reads no further than the marker.
            super(source, TarConstants.DEFAULT_RCDSIZE, UTF_8.name());
        }

        @Override
        protected boolean isEOFRecord(byte @Nullable [] record) {
            boolean end = super.isEOFRecord(record);
            sawEndMarker |= end && record != null;
            return end;
        }
    }
}
