package io.coldvac.testing;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.io.ForwardingFile;
import io.coldvac.engine.io.ForwardingStorage;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.page.ScanOptions;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/**
 * Calls every file cold and the device quick, and watches for the mixture that the kernel does not support. Only the
 * target's own direct I/O counts as such.
 */
public final class ColdStorage extends ForwardingStorage {
    private static final int RUN_BYTES = ScanOptions.RUN_BLOCKS * Page.BYTES;

    private final LongAdder directBytes = new LongAdder();
    private final Set<Path> overlaps = ConcurrentHashMap.newKeySet();

    private final Map<Path, AtomicInteger> directWrites = new ConcurrentHashMap<>();
    private final Map<Path, AtomicInteger> cachedTransfers = new ConcurrentHashMap<>();

    /** A scan's first direct read only times the device, and is answered at once whatever the disk is doing. */
    private final AtomicBoolean probed = new AtomicBoolean();

    public ColdStorage(Storage target) {
        super(target);
    }

    /** How much was written round the cache. */
    public long directBytes() {
        return directBytes.sum();
    }

    /** The files on which a direct write met cached I/O. */
    public Set<Path> overlaps() {
        return overlaps;
    }

    @Override
    protected StorageFile wrap(StorageFile file) {
        return file;
    }

    @Override
    public boolean isCold(Path file) {
        return true;
    }

    @Override
    public StorageFile open(Path file, boolean writable) throws IOException {
        return new Watched(file, super.open(file, writable), false);
    }

    @Override
    public Optional<StorageFile> openDirect(Path file, boolean writable) throws IOException {
        Optional<StorageFile> real = super.openDirect(file, writable);
        return real.map(opened -> new Watched(file, opened, true));
    }

    private interface Transfer {
        void run() throws IOException;
    }

    private final class Watched extends ForwardingFile {
        private final Path path;
        private final boolean direct;

        Watched(Path path, StorageFile file, boolean direct) {
            super(file);
            this.path = path;
            this.direct = direct;
        }

        @Override
        public void read(MemorySegment target, long position) throws IOException {
            if (!direct) {
                watch(cachedTransfers, directWrites, () -> super.read(target, position));
            } else if (target.byteSize() > RUN_BYTES || probed.getAndSet(true)) {
                super.read(target, position);
            }
        }

        @Override
        public void write(MemorySegment source, long position) throws IOException {
            if (direct) {
                directBytes.add(source.byteSize());
                watch(directWrites, cachedTransfers, () -> super.write(source, position));
            } else {
                watch(cachedTransfers, directWrites, () -> super.write(source, position));
            }
        }

        private void watch(Map<Path, AtomicInteger> own, Map<Path, AtomicInteger> other, Transfer transfer)
                throws IOException {
            AtomicInteger running = own.computeIfAbsent(path, _ -> new AtomicInteger());
            running.incrementAndGet();
            if (other.computeIfAbsent(path, _ -> new AtomicInteger()).get() > 0) {
                overlaps.add(path);
            }
            transfer.run();
            running.decrementAndGet();
        }
    }
}
