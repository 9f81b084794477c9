package io.coldvac.engine.io;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** The real file system. */
public final class FileStorage implements Storage {
    private static final Set<String> MEMORY_FILE_SYSTEMS = Set.of("tmpfs", "ramfs");
    private static final Set<OpenOption> READ_ONLY = Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
    private static final Set<OpenOption> READ_WRITE =
            Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    private static final int PERMISSION_BITS = 0xFFF;
    private static final int GROUP_BITS = 0x38;

    /** A class of its own, so that the system is asked only when a store needs to know. */
    private static final class Descriptors {
        /** More would not make a job quicker. */
        private static final int MOST = 2048;

        /** The other half of what the process has left is for logs, sockets and each store's own few. */
        static final Semaphore SPARE = new Semaphore(Math.clamp((Libc.openFileLimit() - inUse()) / 2, 0, MOST));

        private static int inUse() {
            String[] open = new File("/dev/fd").list();
            return open == null ? 0 : open.length;
        }
    }

    @Override
    public StorageFile open(Path file, boolean writable) throws IOException {
        return new ChannelFile(FileChannel.open(file, options(file, writable)));
    }

    @Override
    public Optional<StorageFile> openDirect(Path file, boolean writable) throws IOException {
        return DirectIo.open(file, options(file, writable)).map(ChannelFile::new);
    }

    @Override
    public boolean isCold(Path file) {
        try (FileChannel channel = FileChannel.open(file, options(file, false))) {
            return DirectIo.isCold(channel);
        } catch (IOException | UncheckedIOException e) {
            // Only speed depends on the answer.
            return false;
        }
    }

    private static Set<OpenOption> options(Path file, boolean writable) throws IOException {
        // Opening a named pipe would wait for ever.
        if (!Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .isRegularFile()) {
            throw new IOException("it is not a regular file");
        }
        return writable ? READ_WRITE : READ_ONLY;
    }

    @Override
    public StorageFile create(Path file, Path like) throws IOException {
        FileChannel channel = FileChannel.open(
                file,
                Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            copyOwnerAndMode(like, file);
        } catch (IOException e) {
            // PostgreSQL could not open a file of another owner.
            channel.close();
            Files.deleteIfExists(file);
            throw e;
        }
        return new ChannelFile(channel);
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        Files.createDirectory(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        try {
            copyOwnerAndMode(directory.resolve(".."), directory);
        } catch (IOException e) {
            Files.deleteIfExists(directory);
            throw e;
        }
    }

    private static void copyOwnerAndMode(Path from, Path to) throws IOException {
        Map<String, Object> wanted = Files.readAttributes(from, "unix:uid,gid,mode");
        Map<String, Object> actual = Files.readAttributes(to, "unix:uid,gid,mode", LinkOption.NOFOLLOW_LINKS);
        if (number(wanted, "uid") != number(actual, "uid")) {
            Files.setAttribute(to, "unix:uid", number(wanted, "uid"), LinkOption.NOFOLLOW_LINKS);
        }
        int mode = number(wanted, "mode");
        if (number(wanted, "gid") != number(actual, "gid") && !trySetGroup(to, number(wanted, "gid"))) {
            // What one group may read is not for another.
            mode &= ~GROUP_BITS;
        }
        if (mode != number(actual, "mode")) {
            Files.setAttribute(to, "unix:mode", mode & PERMISSION_BITS, LinkOption.NOFOLLOW_LINKS);
        }
    }

    /** An owner can give a file only to a group that it is in. PostgreSQL asks for the owner alone. */
    private static boolean trySetGroup(Path file, int group) throws IOException {
        try {
            Files.setAttribute(file, "unix:gid", group, LinkOption.NOFOLLOW_LINKS);
            return true;
        } catch (FileSystemException e) {
            return false;
        }
    }

    private static long longNumber(Map<String, Object> attributes, String name) {
        return ((Number) Objects.requireNonNull(attributes.get(name))).longValue();
    }

    private static int number(Map<String, Object> attributes, String name) {
        return (int) longNumber(attributes, name);
    }

    @Override
    public Optional<FileStatus> status(Path path) throws IOException {
        try {
            Map<String, Object> found = Files.readAttributes(path, "unix:mode,size,nlink", LinkOption.NOFOLLOW_LINKS);
            return Optional.of(
                    FileStatus.ofMode(number(found, "mode"), longNumber(found, "size"), number(found, "nlink")));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public long changedSeconds(Path file) throws IOException {
        return ((FileTime) Files.getAttribute(file, "unix:ctime", LinkOption.NOFOLLOW_LINKS))
                .toInstant()
                .getEpochSecond();
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> String.valueOf(entry.getFileName()))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public Path readLink(Path link) throws IOException {
        return Files.readSymbolicLink(link);
    }

    @Override
    public Path realPath(Path path) throws IOException {
        return path.toRealPath();
    }

    @Override
    public void delete(Path path) throws IOException {
        Files.deleteIfExists(path);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    @Override
    public Optional<OpenFileSystem> openFileSystem(Path directory) throws IOException {
        return Libc.openFileSystem(directory, (Long) Files.getAttribute(directory, "unix:dev"));
    }

    @Override
    public void reserve(Path file, long bytes) throws IOException {
        Libc.reserve(file, bytes);
    }

    @Override
    public long device(Path directory) throws IOException {
        return (Long) Files.getAttribute(directory, "unix:dev");
    }

    @Override
    public long usableBytes(Path directory) throws IOException {
        return Files.getFileStore(directory).getUsableSpace();
    }

    @Override
    public boolean isInMemory(Path directory) {
        try {
            return MEMORY_FILE_SYSTEMS.contains(Files.getFileStore(directory).type());
        } catch (IOException e) {
            // Only speed depends on the answer.
            return false;
        }
    }

    @Override
    public Semaphore spareDescriptors() {
        return Descriptors.SPARE;
    }

    @Override
    public Optional<Closeable> tryLock(Path file, boolean exclusive) throws IOException {
        // Gives the usual errors for a missing, unreadable or odd file.
        open(file, exclusive).close();
        return Libc.tryLock(file, exclusive);
    }
}
