package io.coldvac.engine.io;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** The engine's only way to files, so that tests can put delays, faults and crashes behind it. */
public interface Storage {
    /** Opens a regular file. A link in the last place of the path is not followed. */
    StorageFile open(Path file, boolean writable) throws IOException;

    /**
     * Opens a file for transfers that bypass the system's cache, of whole pages from and to a run's buffer. Empty if the
     * file system cannot. While one is being written, the file must not be used through the cache.
     */
    default Optional<StorageFile> openDirect(Path file, boolean writable) throws IOException {
        return Optional.empty();
    }

    /** Whether the system's cache is known to hold little of the file. */
    default boolean isCold(Path file) {
        return false;
    }

    /** Creates a file that must not exist, with the owner, the mode and, if it may, the group of the file {@code like}. */
    StorageFile create(Path file, Path like) throws IOException;

    /** Creates a directory that must not exist, with the owner and mode of its parent. */
    void createDirectory(Path directory) throws IOException;

    /** Describes the entry itself, not what a link leads to. Empty if there is none. */
    Optional<FileStatus> status(Path path) throws IOException;

    /**
     * When the file was last written or put in place, in seconds since 1970. This is its ctime, which no copy can
     * preserve. The largest value if it is not known.
     */
    default long changedSeconds(Path file) throws IOException {
        return Long.MAX_VALUE;
    }

    /** The names in a directory, sorted. */
    List<String> list(Path directory) throws IOException;

    Path readLink(Path link) throws IOException;

    /** Resolves every link. The path must exist. */
    Path realPath(Path path) throws IOException;

    /** Removes a file or an empty directory, if it exists. */
    void delete(Path path) throws IOException;

    /** Renames atomically, replacing the target. */
    void rename(Path from, Path to) throws IOException;

    /** Makes the creations, renames and deletions in a directory durable. */
    void syncDirectory(Path directory) throws IOException;

    /** Opens the file system that holds {@code directory}. Empty if it cannot be synced as a whole. */
    Optional<OpenFileSystem> openFileSystem(Path directory) throws IOException;

    /** Lengthens a new file with zeros whose blocks are reserved but not written, if it can. Only speed depends on it. */
    default void reserve(Path file, long bytes) throws IOException {}

    long usableBytes(Path directory) throws IOException;

    /** The same number for all directories of one file system, which share their usable bytes. */
    default long device(Path directory) throws IOException {
        return 0;
    }

    /** Whether writes and syncs here never wait for a device, so that other threads have nothing to hide. */
    boolean isInMemory(Path directory);

    /** Takes a lock that lasts until it is closed or the process ends. Empty if a conflicting one is held. */
    Optional<Closeable> tryLock(Path file, boolean exclusive) throws IOException;

    /** The descriptors that all jobs together may borrow for relation files. The caller gives back what it takes. */
    Semaphore spareDescriptors();

    /** Reads a small file whole, or its first {@code maxBytes}. */
    default byte[] readBytes(Path file, int maxBytes) throws IOException {
        try (StorageFile opened = open(file, false)) {
            byte[] bytes = new byte[(int) Math.min(maxBytes, opened.size())];
            opened.read(MemorySegment.ofArray(bytes), 0);
            return bytes;
        }
    }
}
