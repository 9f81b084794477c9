package io.coldvac.engine.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.X7875_NewUnix;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.jspecify.annotations.Nullable;

/** Reads one zip file into a staging tree. It needs a file, since modes and links are told at a zip's very end. */
final class ZipReader {
    /** The library holds every header in memory, at many times its size. A megabyte is some 6,000 entries. */
    private static final long MAX_HEADER_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);

    private final StagingTree tree;
    private final UploadBudget budget;
    private final Path directory;
    private long headerBytesLeft = MAX_HEADER_BYTES;

    ZipReader(StagingTree tree, UploadBudget budget, Path directory) {
        this.tree = tree;
        this.budget = budget;
        this.directory = directory;
    }

    void read(Path file) throws IOException {
        try (SeekableByteChannel channel = new HeaderMeter(Files.newByteChannel(file));
                ZipFile zip = ZipFile.builder().setSeekableByteChannel(channel).get()) {
            headerBytesLeft = Long.MAX_VALUE;
            List<ZipArchiveEntry> members = Collections.list(zip.getEntriesInPhysicalOrder());
            members.forEach(_ -> budget.countEntry());
            budget.expect((long)
                    members.stream().mapToDouble(ZipArchiveEntry::getSize).sum());
            for (ZipArchiveEntry member : members) {
                add(zip, member);
            }
        }
    }

    private void add(ZipFile zip, ZipArchiveEntry member) throws IOException {
        Entry entry = new Entry(
                directory.resolve(EntryNames.toPath(member.getName())),
                member.getUnixMode() & Modes.PERMISSIONS,
                ownerOf(member),
                member.getLastModifiedTime());
        if (entry.isDebris()) {
            return;
        }
        if (member.isDirectory()) {
            tree.addDirectory(entry);
            return;
        }
        if (!zip.canReadEntryData(member) || member.getMethod() == ZipMethod.XZ.getCode()) {
            throw new IOException(
                    EntryNames.quote(member.getName()) + " is encrypted, or compressed by an unusual method");
        }
        CRC32 crc = new CRC32();
        try (InputStream content = new CheckedInputStream(zip.getInputStream(member), crc)) {
            if (member.isUnixSymlink()) {
                tree.addSymbolicLink(entry, new String(content.readNBytes(LinkTable.MAX_TARGET_CHARS + 1), UTF_8));
            } else {
                tree.addFile(entry, member.getSize(), content);
            }
        }
        if (crc.getValue() != member.getCrc()) {
            throw new IOException(EntryNames.quote(member.getName()) + " fails its checksum");
        }
    }

    private static @Nullable Owner ownerOf(ZipArchiveEntry member) {
        return member.getExtraField(new X7875_NewUnix().getHeaderId()) instanceof X7875_NewUnix unix
                ? new Owner(unix.getUID(), unix.getGID(), "", "")
                : null;
    }

    private final class HeaderMeter implements SeekableByteChannel {
        private final SeekableByteChannel file;

        HeaderMeter(SeekableByteChannel file) {
            this.file = file;
        }

        @Override
        public int read(ByteBuffer buffer) throws IOException {
            int count = file.read(buffer);
            headerBytesLeft -= Math.max(count, 0);
            if (headerBytesLeft < 0) {
                throw UploadBudget.excessive("The zip file's list of entries is larger than the limit of "
                        + (MAX_HEADER_BYTES >> 20) + " MB. Send a tar archive.");
            }
            return count;
        }

        @Override
        public long position() throws IOException {
            return file.position();
        }

        @Override
        public SeekableByteChannel position(long position) throws IOException {
            file.position(position);
            return this;
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public int write(ByteBuffer buffer) {
            throw new NonWritableChannelException();
        }

        @Override
        public SeekableByteChannel truncate(long size) {
            throw new NonWritableChannelException();
        }

        @Override
        public boolean isOpen() {
            return file.isOpen();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
