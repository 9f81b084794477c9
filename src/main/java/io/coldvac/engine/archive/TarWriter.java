package io.coldvac.engine.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.CloseShieldOutputStream;

/**
 * Streams a data directory as a tar archive, with the directory itself as {@code ./} so that unpacking gives it a
 * mode that PostgreSQL accepts. Only {@link #finish} writes the end marker, so a download that fails is not mistaken
 * for a whole one.
 */
public final class TarWriter implements TreeWriter {
    private static final int BUFFER_BYTES = 256 << 10;

    private final OutputStream compressed;
    private final TarArchiveOutputStream tar;
    private final Attributes attributes;
    private final Map<List<Integer>, Owner> ownersOnDisk = new HashMap<>();
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final CloseShieldOutputStream sink;

    /** Leaves the stream open. */
    public TarWriter(OutputStream out, Compression compression, Attributes attributes) throws IOException {
        this.attributes = attributes;
        sink = CloseShieldOutputStream.wrap(out);
        compressed = compression.wrap(sink);
        tar = new TarArchiveOutputStream(new BufferedOutputStream(compressed, BUFFER_BYTES), UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        tar.setAddPaxHeadersForNonAsciiNames(true);
    }

    /**
     * Adds a directory and all below it. No link is followed.
     *
     * @param name its path in the archive, empty for the data directory
     * @param leftOut paths in the archive that the caller adds from elsewhere
     */
    public void addTree(String name, Path directory, Set<String> leftOut) throws IOException {
        add(name, directory);
        try (DirectoryStream<Path> content = Files.newDirectoryStream(directory)) {
            for (Path child : content) {
                String childName = (name.isEmpty() ? "" : name + "/") + EntryNames.toText(directory.relativize(child));
                if (leftOut.contains(childName)) {
                    continue;
                }
                // A volume's lost+found belongs to root and is no part of the cluster.
                boolean closed = child.endsWith("lost+found") && !Files.isReadable(child);
                if (Files.isDirectory(child, NOFOLLOW_LINKS) && !closed) {
                    addTree(childName, child, leftOut);
                } else {
                    add(childName, child);
                }
            }
        }
    }

    /** Adds one file, link or directory entry. Sockets and pipes are passed over, as tar does. */
    private void add(String name, Path path) throws IOException {
        PosixFileAttributes file = Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
        if (file.isOther()) {
            return;
        }
        if (file.isSymbolicLink()) {
            addLink(name, EntryNames.toText(Files.readSymbolicLink(path)), path);
        } else if (file.isDirectory()) {
            addDirectory(name, path);
        } else {
            try (InputStream in = Files.newInputStream(path, NOFOLLOW_LINKS)) {
                addFile(name, file.size(), in, path);
            }
        }
    }

    @Override
    public void addDirectory(String name, Path like) throws IOException {
        put(new TarArchiveEntry(name.isEmpty() ? "./" : name + "/", TarConstants.LF_DIR), name, like);
        tar.closeArchiveEntry();
    }

    @Override
    public void addFile(String name, long bytes, InputStream content, Path like) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name, TarConstants.LF_NORMAL);
        entry.setSize(bytes);
        put(entry, name, like);
        IOUtils.copyLarge(content, tar, buffer);
        tar.closeArchiveEntry();
    }

    public void addLink(String name, String target, Path like) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name, TarConstants.LF_SYMLINK);
        entry.setLinkName(target);
        put(entry, name, like);
        tar.closeArchiveEntry();
    }

    @Override
    public void finish() throws IOException {
        tar.close();
    }

    /** Frees the compressor, without letting it round off an unfinished stream. */
    @Override
    public void close() {
        sink.close();
        IOUtils.closeQuietly(compressed);
    }

    private void put(TarArchiveEntry entry, String name, Path path) throws IOException {
        PosixFileAttributes file = Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
        Map<String, Object> unix = Files.readAttributes(path, "unix:mode,uid,gid", NOFOLLOW_LINKS);
        int mode = attributes.modes().getOrDefault(name, number(unix, "mode") & Modes.PERMISSIONS);
        entry.setMode(name.isEmpty() ? Modes.dataDirectory(mode) : mode);
        // Finer times would cost each entry a pax header.
        entry.setLastModifiedTime(FileTime.from(file.lastModifiedTime().to(TimeUnit.SECONDS), TimeUnit.SECONDS));
        Owner owner = attributes.ownerOf(name);
        if (owner == null) {
            owner = ownerOnDisk(number(unix, "uid"), number(unix, "gid"), file);
        }
        entry.setUserId(owner.uid());
        entry.setGroupId(owner.gid());
        entry.setNames(owner.user(), owner.group());
        tar.putArchiveEntry(entry);
    }

    private Owner ownerOnDisk(int uid, int gid, PosixFileAttributes file) {
        return ownersOnDisk.computeIfAbsent(
                List.of(uid, gid),
                _ -> new Owner(
                        Integer.toUnsignedLong(uid),
                        Integer.toUnsignedLong(gid),
                        nameOf(file.owner().getName()),
                        nameOf(file.group().getName())));
    }

    /** The JDK gives the number as the name of an account that this machine does not know. */
    private static String nameOf(String account) {
        return account.matches("-?\\d+") ? "" : account;
    }

    private static int number(Map<String, Object> unix, String attribute) {
        return (int) Objects.requireNonNull(unix.get(attribute));
    }
}
