package io.coldvac.engine.io;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.error.ColdvacException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Lets a store hold any number of files on a bounded number of descriptors: a few of its own, and what it can borrow of
 * {@link Storage#spareDescriptors()}. When those run out, the file that has rested longest gives up its descriptor.
 *
 * <p>The kernel may forget a failed write-back once a file is closed, so a written file is synced first. That fsync
 * takes the only report of an error, so after a failure every later call fails too, the syncs above all.
 */
public final class OpenFiles extends ForwardingStorage {
    /** Enough for a table with a few indexes, whatever other jobs have borrowed. */
    public static final int OWN_DESCRIPTORS = 16;

    private final Semaphore spare;

    /** The files that have a descriptor and no call under way, the longest unused first. */
    private final SequencedSet<Handle> resting = new LinkedHashSet<>();

    private int descriptors;
    private @Nullable ColdvacException failure;

    public OpenFiles(Storage storage) {
        super(storage);
        this.spare = storage.spareDescriptors();
    }

    private interface Opener {
        Optional<StorageFile> open() throws IOException;
    }

    private interface Call {
        void on(StorageFile file) throws IOException;
    }

    @Override
    protected StorageFile wrap(StorageFile file) {
        return file;
    }

    @Override
    public StorageFile open(Path file, boolean writable) throws IOException {
        Opener opener = () -> Optional.of(super.open(file, writable));
        return add(file, opener, opener).orElseThrow();
    }

    @Override
    public Optional<StorageFile> openDirect(Path file, boolean writable) throws IOException {
        Opener opener = () -> super.openDirect(file, writable);
        return add(file, opener, opener);
    }

    @Override
    public StorageFile create(Path file, Path like) throws IOException {
        return add(file, () -> Optional.of(super.create(file, like)), () -> Optional.of(super.open(file, true)))
                .orElseThrow();
    }

    @Override
    public Optional<OpenFileSystem> openFileSystem(Path directory) throws IOException {
        return super.openFileSystem(directory).map(system -> system.afterSync(this::checkHealthy));
    }

    /** Whether files will soon have to give up their descriptors, each with an fsync of its own. */
    public boolean areScarce() {
        return spare.availablePermits() < OWN_DESCRIPTORS;
    }

    private synchronized void checkHealthy() {
        if (failure != null) {
            // A copy, since an exception that is thrown twice may be asked to suppress itself.
            throw failure.prefixed("");
        }
    }

    /** The file is opened outside the pool's lock, which every transfer needs. */
    private Optional<StorageFile> add(Path path, Opener first, Opener again) throws IOException {
        synchronized (this) {
            Monitors.await(this, this::takeDescriptor);
        }
        return openOnTakenDescriptor(first).map(file -> {
            Handle handle = new Handle(path, again, file);
            synchronized (this) {
                handle.rest();
            }
            return handle;
        });
    }

    /** False if all are in use. A thread uses one file at a time, so one that waits for this holds up nobody. */
    private boolean takeDescriptor() {
        if (descriptors < OWN_DESCRIPTORS || spare.tryAcquire()) {
            descriptors++;
            return true;
        }
        if (resting.isEmpty()) {
            return false;
        }
        resting.removeFirst().evict();
        return true;
    }

    private Optional<StorageFile> openOnTakenDescriptor(Opener opener) throws IOException {
        Optional<StorageFile> file = Optional.empty();
        try {
            checkHealthy();
            file = opener.open();
            return file;
        } finally {
            if (file.isEmpty()) {
                giveBack();
            }
        }
    }

    private synchronized void giveBack() {
        if (descriptors-- > OWN_DESCRIPTORS) {
            spare.release();
        }
        notifyAll();
    }

    private enum Use {
        READ,
        WRITE,
        SYNC
    }

    /** Its state is guarded by the pool. */
    private final class Handle implements StorageFile {
        private final Path path;
        private final Opener opener;
        private @Nullable StorageFile file;
        private int calls;
        private boolean unsynced;
        private boolean closed;

        Handle(Path path, Opener opener, StorageFile file) {
            this.path = path;
            this.opener = opener;
            this.file = file;
        }

        @Override
        public long size() throws IOException {
            StorageFile open = begin(Use.READ);
            try {
                return open.size();
            } finally {
                end(Use.READ);
            }
        }

        @Override
        public void read(MemorySegment target, long position) throws IOException {
            run(Use.READ, open -> open.read(target, position));
        }

        @Override
        public void write(MemorySegment source, long position) throws IOException {
            run(Use.WRITE, open -> open.write(source, position));
        }

        @Override
        public void setLength(long length) throws IOException {
            run(Use.WRITE, open -> open.setLength(length));
        }

        @Override
        public void sync() throws IOException {
            run(Use.SYNC, StorageFile::sync);
        }

        private void run(Use use, Call call) throws IOException {
            StorageFile open = begin(use);
            try {
                call.on(open);
            } finally {
                end(use);
            }
        }

        private StorageFile begin(Use use) throws IOException {
            synchronized (OpenFiles.this) {
                Monitors.await(OpenFiles.this, () -> file != null || takeDescriptor());
                if (file == null) {
                    file = openOnTakenDescriptor(closed ? Optional::empty : opener)
                            .orElseThrow(() -> new IOException("it could not be opened again"));
                }
                checkHealthy();
                resting.remove(this);
                calls++;
                unsynced &= use != Use.SYNC;
                return file;
            }
        }

        private void end(Use use) {
            synchronized (OpenFiles.this) {
                // At the end, since a sync that began during the write does not cover it.
                unsynced |= use == Use.WRITE;
                if (--calls == 0 && !closed) {
                    rest();
                }
            }
        }

        void rest() {
            resting.addLast(this);
            OpenFiles.this.notifyAll();
        }

        /** Under the pool's lock throughout, so that no sync can succeed before this one's result is known. */
        void evict() {
            try (StorageFile open = requireNonNull(file)) {
                if (unsynced && failure == null) {
                    open.sync();
                }
            } catch (IOException e) {
                failure = ColdvacException.io("fsync", path, e);
            } catch (RuntimeException e) {
                failure = ColdvacException.of(e);
            }
            file = null;
            unsynced = false;
        }

        /** As with any file, the caller has synced what it needs. */
        @Override
        public void close() throws IOException {
            StorageFile open;
            synchronized (OpenFiles.this) {
                closed = true;
                resting.remove(this);
                open = file;
                file = null;
            }
            if (open != null) {
                try {
                    open.close();
                } finally {
                    giveBack();
                }
            }
        }
    }
}
