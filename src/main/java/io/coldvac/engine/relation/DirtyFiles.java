package io.coldvac.engine.relation;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.OpenFileSystem;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.work.IoCounters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The files and directories that were written since they were last synced. */
public final class DirtyFiles implements AutoCloseable {
    /** Each fsync costs a round trip to the device, so for more files than this one syncfs is quicker. */
    private static final int MOST_SINGLE_SYNCS = 48;

    private final Storage storage;
    private final IoCounters io;
    private final Map<Path, Optional<OpenFileSystem>> systemsByDirectory = new ConcurrentHashMap<>();
    private final Map<Long, OpenFileSystem> systemsByDevice = new ConcurrentHashMap<>();
    private Map<Segments, BitSet> files = new LinkedHashMap<>();
    private Set<Path> closedFiles = new LinkedHashSet<>();
    private Set<Path> directories = new LinkedHashSet<>();
    private long bytes;

    public DirtyFiles(Storage storage, IoCounters io) {
        this.storage = storage;
        this.io = io;
    }

    /** To be called before a fork is written, or a sync of its file system could miss that the write failed. */
    public void beforeWriting(Segments segments) {
        beforeWritingIn(segments.directory());
    }

    public void beforeWritingIn(Path directory) {
        systemsByDirectory.computeIfAbsent(directory, this::openFileSystem);
    }

    /** Any number of directories on one file system share a descriptor. */
    private Optional<OpenFileSystem> openFileSystem(Path directory) {
        try {
            OpenFileSystem opened = storage.openFileSystem(directory).orElse(null);
            OpenFileSystem known = opened == null ? null : systemsByDevice.putIfAbsent(opened.device(), opened);
            if (opened == null || known == null) {
                return Optional.ofNullable(opened);
            }
            opened.close();
            return Optional.of(known);
        } catch (IOException e) {
            throw ColdvacException.io("open", directory, e);
        }
    }

    public synchronized void add(Segments segments, int firstBlock, int lastBlock, long bytesWritten) {
        files.computeIfAbsent(segments, _ -> new BitSet())
                .set(segments.segmentOf(firstBlock), segments.segmentOf(lastBlock) + 1);
        bytes += bytesWritten;
    }

    /** For a file that its writer need not keep open. It has to keep its name until the next sync. */
    public synchronized void add(Path file, long bytesWritten) {
        closedFiles.add(file);
        bytes += bytesWritten;
    }

    public synchronized void addDirectory(Path directory) {
        directories.add(directory);
    }

    public synchronized long bytes() {
        return bytes;
    }

    /** Makes durable all that was added before the call. Calls must not overlap. */
    public void sync() {
        Map<Segments, BitSet> dueFiles;
        Set<Path> dueClosedFiles;
        Set<Path> dueDirectories;
        synchronized (this) {
            dueFiles = files;
            dueClosedFiles = closedFiles;
            closedFiles = new LinkedHashSet<>();
            dueDirectories = directories;
            files = new LinkedHashMap<>();
            directories = new LinkedHashSet<>();
            bytes = 0;
        }
        Set<Path> synced = dueFiles.size() + dueClosedFiles.size() > MOST_SINGLE_SYNCS
                ? syncFileSystems(Stream.concat(
                        dueFiles.keySet().stream().map(Segments::directory),
                        dueClosedFiles.stream().map(DirtyFiles::directoryOf)))
                : Set.of();
        for (Path file : dueClosedFiles) {
            if (!synced.contains(directoryOf(file))) {
                syncClosed(file);
            }
        }
        dueFiles.forEach((segments, numbers) -> {
            if (!synced.contains(segments.directory())) {
                numbers.stream().forEach(segments::sync);
            }
        });
        for (Path directory : dueDirectories) {
            try {
                storage.syncDirectory(directory);
                io.syncs.increment();
            } catch (IOException e) {
                throw ColdvacException.io("fsync", directory, e);
            }
        }
    }

    private static Path directoryOf(Path file) {
        return requireNonNull(file.getParent());
    }

    private void syncClosed(Path file) {
        try (StorageFile opened = storage.open(file, true)) {
            opened.sync();
            io.syncs.increment();
        } catch (IOException e) {
            throw ColdvacException.io("fsync", file, e);
        }
    }

    private Set<Path> syncFileSystems(Stream<Path> due) {
        Set<Path> synced = new HashSet<>();
        Set<Long> devices = new HashSet<>();
        for (Path directory : due.distinct().toList()) {
            OpenFileSystem system =
                    systemsByDirectory.getOrDefault(directory, Optional.empty()).orElse(null);
            if (system == null) {
                continue;
            }
            try {
                if (devices.add(system.device())) {
                    system.sync();
                    io.syncs.increment();
                }
                synced.add(directory);
            } catch (IOException e) {
                throw ColdvacException.io("fsync", directory, e);
            }
        }
        return synced;
    }

    @Override
    public void close() {
        systemsByDevice.values().forEach(Segments::closeQuietly);
    }
}
