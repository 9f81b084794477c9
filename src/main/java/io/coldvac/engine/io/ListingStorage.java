package io.coldvac.engine.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Knows from one listing of a directory which files are missing. Most of the forks and segments that a job asks about
 * do not exist, and each such question would cost a search of the directory and two exceptions. A file that does exist
 * is examined anew every time.
 */
public final class ListingStorage extends ForwardingStorage {
    /** A directory is listed once this many names were missed in it. */
    static final int MISSES_TO_LIST = 16;

    private volatile @Nullable Listings listings;

    public ListingStorage(Storage storage) {
        super(storage);
    }

    /** Listings are used only while this runs. Meanwhile files must be added to the cluster through this storage alone. */
    public void whileSoleWriter(Runnable work) {
        listings = new Listings();
        try {
            work.run();
        } finally {
            listings = null;
        }
    }

    @Override
    protected StorageFile wrap(StorageFile file) {
        return file;
    }

    @Override
    public Optional<FileStatus> status(Path path) throws IOException {
        Listings known = listings;
        Path directory = path.getParent();
        if (known == null || directory == null) {
            return super.status(path);
        }
        if (known.lack(directory, nameOf(path))) {
            return Optional.empty();
        }
        Optional<FileStatus> status = super.status(path);
        if (status.isEmpty()) {
            known.noteMiss(directory);
        }
        return status;
    }

    @Override
    public StorageFile create(Path file, Path like) throws IOException {
        noteAdded(file);
        return super.create(file, like);
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        noteAdded(directory);
        super.createDirectory(directory);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        noteAdded(to);
        super.rename(from, to);
    }

    private void noteAdded(Path path) {
        Listings known = listings;
        if (known != null) {
            known.added.add(nameOf(path));
        }
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }

    private final class Listings {
        private final Map<Path, AtomicInteger> misses = new ConcurrentHashMap<>();
        private final Map<Path, Set<String>> listed = new ConcurrentHashMap<>();
        /** Without their directories, since links give a directory several paths. */
        private final Set<String> added = ConcurrentHashMap.newKeySet();

        Listings() {
            // No listing shows these.
            Collections.addAll(added, ".", "..");
        }

        boolean lack(Path directory, String name) {
            Set<String> names = listed.get(directory);
            return names != null && !names.contains(name) && !added.contains(name);
        }

        void noteMiss(Path directory) {
            if (misses.computeIfAbsent(directory, _ -> new AtomicInteger()).incrementAndGet() == MISSES_TO_LIST) {
                try {
                    listed.put(directory, new HashSet<>(list(directory)));
                } catch (IOException e) {
                    // The directory may be missing too. Its files are then asked about one by one.
                    listed.remove(directory);
                }
            }
        }
    }
}
