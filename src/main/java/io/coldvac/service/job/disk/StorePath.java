package io.coldvac.service.job.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.jspecify.annotations.Nullable;

/** The file system, in H2's sense, that puts a {@link StoreFile} under the database. H2 makes the instances. */
public final class StorePath extends FilePathWrapper {
    private static final String SCHEME = "coldvac";
    private static final Map<String, StoreFile> FILES = new ConcurrentHashMap<>();

    static {
        FilePath.register(new StorePath());
    }

    /** The name by which H2 reaches {@code path} through this file system. */
    public static String nameOf(Path path) {
        return SCHEME + ":" + path;
    }

    static void attach(Path path, StoreFile file) {
        FILES.put(keyOf(FilePath.get(path.toString())), file);
    }

    private static String keyOf(FilePath path) {
        return path.toRealPath().toString();
    }

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    public FileChannel open(String mode) throws IOException {
        StoreFile file = FILES.get(keyOf(getBase()));
        FileChannel base = super.open(mode);
        return file == null ? base : new Channel(file, base);
    }

    private static final class Channel extends FileBaseDefault {
        private final StoreFile file;
        private final FileChannel base;

        Channel(StoreFile file, FileChannel base) {
            this.file = file;
            this.base = base;
        }

        @Override
        public synchronized int read(ByteBuffer target, long position) throws IOException {
            return file.read(base, target, position);
        }

        @Override
        public synchronized int write(ByteBuffer source, long position) throws IOException {
            int length = source.remaining();
            file.write(base, source, position);
            return length;
        }

        @Override
        public long size() throws IOException {
            return file.size(base);
        }

        @Override
        protected void implTruncate(long length) throws IOException {
            file.truncate(base, length);
        }

        @Override
        public void force(boolean metaData) throws IOException {
            file.catchUp();
            base.force(metaData);
        }

        @Override
        public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
            return base.tryLock(position, size, shared);
        }

        @Override
        protected void implCloseChannel() throws IOException {
            file.catchUp();
            base.close();
        }
    }
}
