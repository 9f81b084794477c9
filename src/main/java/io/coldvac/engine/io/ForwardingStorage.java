package io.coldvac.engine.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** Passes every call on, as the base of a storage that adds something to a few of them. */
public abstract class ForwardingStorage implements Storage {
    private final Storage target;

    protected ForwardingStorage(Storage target) {
        this.target = target;
    }

    /** Wraps each file that is opened or created. */
    protected abstract StorageFile wrap(StorageFile file);

    @Override
    public StorageFile open(Path file, boolean writable) throws IOException {
        return wrap(target.open(file, writable));
    }

    @Override
    public Optional<StorageFile> openDirect(Path file, boolean writable) throws IOException {
        return target.openDirect(file, writable).map(this::wrap);
    }

    @Override
    public boolean isCold(Path file) {
        return target.isCold(file);
    }

    @Override
    public StorageFile create(Path file, Path like) throws IOException {
        return wrap(target.create(file, like));
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        target.createDirectory(directory);
    }

    @Override
    public Optional<FileStatus> status(Path path) throws IOException {
        return target.status(path);
    }

    @Override
    public long changedSeconds(Path file) throws IOException {
        return target.changedSeconds(file);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return target.list(directory);
    }

    @Override
    public Path readLink(Path link) throws IOException {
        return target.readLink(link);
    }

    @Override
    public Path realPath(Path path) throws IOException {
        return target.realPath(path);
    }

    @Override
    public void delete(Path path) throws IOException {
        target.delete(path);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        target.rename(from, to);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        target.syncDirectory(directory);
    }

    @Override
    public Optional<OpenFileSystem> openFileSystem(Path directory) throws IOException {
        return target.openFileSystem(directory);
    }

    @Override
    public void reserve(Path file, long bytes) throws IOException {
        target.reserve(file, bytes);
    }

    @Override
    public long device(Path directory) throws IOException {
        return target.device(directory);
    }

    @Override
    public long usableBytes(Path directory) throws IOException {
        return target.usableBytes(directory);
    }

    @Override
    public boolean isInMemory(Path directory) {
        return target.isInMemory(directory);
    }

    @Override
    public Semaphore spareDescriptors() {
        return target.spareDescriptors();
    }

    @Override
    public Optional<Closeable> tryLock(Path file, boolean exclusive) throws IOException {
        return target.tryLock(file, exclusive);
    }
}
