package io.coldvac.engine.relation;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.DirectIo;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The second descriptors of a fork's files, which go round the system's cache. {@code CacheBypass} says when. */
public final class DirectFiles {
    private final Storage storage;
    private final IntFunction<Path> paths;
    private final int segmentBlocks;
    private final boolean writable;

    /** By segment. A file that cannot go round the cache has an empty entry. */
    private final Map<Integer, Optional<StorageFile>> open = new HashMap<>();

    private volatile boolean inUse;

    DirectFiles(Storage storage, IntFunction<Path> paths, int segmentBlocks, boolean writable) {
        this.storage = storage;
        this.paths = paths;
        this.segmentBlocks = segmentBlocks;
        this.writable = writable;
    }

    /** Judges by the files of the two blocks. */
    public boolean areCold(int firstBlock, int lastBlock) {
        int first = firstBlock / segmentBlocks;
        int last = lastBlock / segmentBlocks;
        return storage.isCold(paths.apply(first)) && (last == first || storage.isCold(paths.apply(last)));
    }

    /** How long a read takes, or the longest time if it cannot be made. */
    public long timeRead(int block, MemorySegment target) {
        try {
            Optional<StorageFile> file = file(block / segmentBlocks);
            if (file.isEmpty()) {
                return Long.MAX_VALUE;
            }
            long began = System.nanoTime();
            file.get().read(target, (long) (block % segmentBlocks) * Page.BYTES);
            return System.nanoTime() - began;
        } catch (IOException e) {
            // If the file is at fault, the scan's own read reports it.
            return Long.MAX_VALUE;
        }
    }

    /** No write of the fork may be under way. */
    public void setInUse(boolean inUse) {
        this.inUse = inUse;
    }

    public boolean isInUse() {
        return inUse;
    }

    /** Null if the transfer has to go through the cache. */
    @Nullable
    StorageFile fileFor(int block, MemorySegment memory) throws IOException {
        return inUse && memory.address() % DirectIo.ALIGNMENT == 0
                ? file(block / segmentBlocks).orElse(null)
                : null;
    }

    private synchronized Optional<StorageFile> file(int segment) throws IOException {
        Optional<StorageFile> file = open.getOrDefault(segment, Optional.empty());
        if (!open.containsKey(segment)) {
            file = storage.openDirect(paths.apply(segment), writable);
            open.put(segment, file);
        }
        return file;
    }

    /** The caller closes them. */
    synchronized List<StorageFile> takeOpenFiles() {
        List<StorageFile> files = new ArrayList<>();
        open.values().forEach(file -> file.ifPresent(files::add));
        open.clear();
        return files;
    }
}
