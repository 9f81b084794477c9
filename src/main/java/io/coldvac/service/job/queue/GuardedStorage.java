package io.coldvac.service.job.queue;

import io.coldvac.engine.io.ForwardingFile;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/**
 * Asks a guard before every change to a file. The engine asks only once for each batch, and a batch that was logged
 * before a pause would still be written in place after it.
 */
final class GuardedStorage extends ForwardingStorage {
    private final Runnable guard;

    GuardedStorage(Storage target, Runnable guard) {
        super(target);
        this.guard = guard;
    }

    @Override
    public StorageFile create(Path file, Path like) throws IOException {
        guard.run();
        return super.create(file, like);
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        guard.run();
        super.createDirectory(directory);
    }

    @Override
    public void delete(Path path) throws IOException {
        guard.run();
        super.delete(path);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        guard.run();
        super.rename(from, to);
    }

    @Override
    protected StorageFile wrap(StorageFile file) {
        return new ForwardingFile(file) {

            @Override
            public void write(MemorySegment source, long position) throws IOException {
                guard.run();
                super.write(source, position);
            }

            @Override
            public void setLength(long length) throws IOException {
                guard.run();
                super.setLength(length);
            }
        };
    }
}
