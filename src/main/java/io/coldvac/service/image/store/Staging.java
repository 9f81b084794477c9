package io.coldvac.service.image.store;

import io.coldvac.engine.archive.TreeSync;
import io.coldvac.engine.archive.Trees;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.io.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Where images are built, copied and taken apart, on the same volume as the registry. Each piece of work holds a lock, which
 * is how any replica tells what a dead one left behind from what a live one is still writing.
 */
@Component
public final class Staging {
    private static final Logger LOG = LoggerFactory.getLogger(Staging.class);
    private static final String LOCK = ".lock";

    private final Storage storage;
    private final Path directory;

    Staging(Storage storage, ImageProperties settings) {
        this.storage = storage;
        try {
            directory = Trees.createPrivate(settings.home().resolve("staging"));
            sweep();
        } catch (IOException e) {
            throw new ColdvacException(
                    ErrorCode.IO_ERROR,
                    "Could not set up " + settings.home() + " (" + e + "). Set coldvac.home to a directory that this "
                            + "account can write.",
                    e);
        }
    }

    /** An empty directory that goes when it is closed. */
    public static final class Area implements AutoCloseable {
        private final Path path;
        private final Closeable lock;
        private final TreeSync sync;

        private Area(Path path, Closeable lock, TreeSync sync) {
            this.sync = sync;
            this.path = path;
            this.lock = lock;
        }

        public Path path() {
            return path;
        }

        /** Makes a directory of this area durable, with all below it. */
        public void sync(Path directory) throws IOException {
            sync.sync(directory);
        }

        @Override
        public void close() {
            try (sync) {
                remove(path, lock);
            } catch (IOException e) {
                LOG.warn("Could not close {}: {}", path, e.toString());
            }
        }
    }

    public Area open() throws IOException {
        Path path = directory.resolve(UUID.randomUUID().toString());
        // The directory comes second, so the sweep never meets one whose lock is yet to be taken.
        Closeable lock = storage.tryLock(Files.createFile(lockOf(path)), true).orElseThrow();
        try {
            return new Area(path, lock, new TreeSync(storage, Trees.createPrivate(path)));
        } catch (IOException e) {
            remove(path, lock);
            throw e;
        }
    }

    /** Removes the areas whose process has died. */
    public void sweep() throws IOException {
        for (String name : storage.list(directory)) {
            Path path = directory.resolve(name);
            if (Files.isDirectory(path)) {
                try {
                    storage.tryLock(lockOf(path), true).ifPresent(lock -> remove(path, lock));
                } catch (NoSuchFileException e) {
                    Trees.delete(path);
                }
            }
        }
    }

    private static void remove(Path area, Closeable lock) {
        try (lock) {
            Trees.delete(area);
            Files.deleteIfExists(lockOf(area));
        } catch (IOException | UncheckedIOException e) {
            LOG.warn("Could not remove {}; the next upload or start tries again: {}", area, e.toString());
        }
    }

    private static Path lockOf(Path area) {
        return area.resolveSibling(area.getFileName() + LOCK);
    }
}
