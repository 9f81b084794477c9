package io.coldvac.engine.relation;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.work.IoCounters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The files and directories that were written since they were last synced. */
public final class DirtyFiles {
    /** Each fsync costs a round trip to the device, so for more files than this one syncfs is quicker. */
    private static final int MOST_SINGLE_SYNCS = 48;

    private final Storage storage;
    private final IoCounters io;
    private Map<Segments, BitSet> files = new LinkedHashMap<>();
    private Set<Path> directories = new LinkedHashSet<>();
    private long bytes;

    public DirtyFiles(Storage storage, IoCounters io) {
        this.storage = storage;
        this.io = io;
    }

    public synchronized void add(Segments segments, int firstBlock, int lastBlock, long bytesWritten) {
        files.computeIfAbsent(segments, _ -> new BitSet())
                .set(segments.segmentOf(firstBlock), segments.segmentOf(lastBlock) + 1);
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
        Set<Path> dueDirectories;
        synchronized (this) {
            dueFiles = files;
            dueDirectories = directories;
            files = new LinkedHashMap<>();
            directories = new LinkedHashSet<>();
            bytes = 0;
        }
        Set<Path> synced = dueFiles.size() > MOST_SINGLE_SYNCS ? syncFileSystems(dueFiles.keySet()) : Set.of();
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

    private Set<Path> syncFileSystems(Set<Segments> due) {
        Set<Path> synced = new HashSet<>();
        for (Path directory : due.stream().map(Segments::directory).distinct().toList()) {
            try {
                if (storage.syncFileSystem(directory)) {
                    synced.add(directory);
                    io.syncs.increment();
                }
            } catch (IOException e) {
                throw ColdvacException.io("fsync", directory, e);
            }
        }
        return synced;
    }
}
