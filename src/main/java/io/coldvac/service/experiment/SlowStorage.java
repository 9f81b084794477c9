package io.coldvac.service.experiment;

import io.coldvac.engine.io.ForwardingFile;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.OpenFileSystem;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Adds a fixed time to every read, write and sync, as a remote disk would. Requests wait side by side. */
final class SlowStorage extends ForwardingStorage {
    private final long latencyNanos;

    SlowStorage(Storage real, long latencyNanos) {
        super(real);
        this.latencyNanos = latencyNanos;
    }

    @Override
    protected StorageFile wrap(StorageFile file) {
        return new SlowFile(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        pause();
        super.syncDirectory(directory);
    }

    @Override
    public Optional<OpenFileSystem> openFileSystem(Path directory) throws IOException {
        return super.openFileSystem(directory).map(system -> system.afterSync(this::pause));
    }

    @Override
    public boolean isInMemory(Path directory) {
        return false;
    }

    private void pause() {
        long end = System.nanoTime() + latencyNanos;
        for (long left = latencyNanos; left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    private final class SlowFile extends ForwardingFile {

        SlowFile(StorageFile file) {
            super(file);
        }

        @Override
        public void read(MemorySegment target, long position) throws IOException {
            pause();
            super.read(target, position);
        }

        @Override
        public void write(MemorySegment source, long position) throws IOException {
            pause();
            super.write(source, position);
        }

        @Override
        public void sync() throws IOException {
            pause();
            super.sync();
        }
    }
}
