package io.coldvac.engine.slice;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.io.FileStatus;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.io.StorageFile;
import io.coldvac.engine.layout.SliceManifest;
import io.coldvac.engine.work.WorkControl;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** Reads one file of a cluster, and gives its entry for the manifest at the end. */
final class MemberStream extends InputStream {
    private static final int BUFFER_BYTES = 256 << 10;

    private final Path path;
    private final StorageFile file;
    private final WorkControl work;
    private final long size;
    private final CRC32C crc = new CRC32C();
    private long position;

    MemberStream(Storage storage, Path path, WorkControl work) {
        this.path = path;
        this.work = work;
        try {
            this.size = storage.status(path).map(FileStatus::size).orElse(0L);
            this.file = storage.open(path, false);
        } catch (IOException e) {
            throw ColdvacException.io("read", path, e);
        }
    }

    /** The entry that this file would have now. */
    static SliceManifest.Member describe(Storage storage, String name, Path path, WorkControl work) throws IOException {
        try (MemberStream content = new MemberStream(storage, path, work)) {
            byte[] buffer = new byte[(int) Math.min(content.size, BUFFER_BYTES)];
            while (content.position < content.size) {
                content.fill(buffer, 0, buffer.length);
            }
            return content.toMember(name);
        }
    }

    long size() {
        return size;
    }

    SliceManifest.Member toMember(String name) {
        return new SliceManifest.Member(name, size, (int) crc.getValue());
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        return position == size ? -1 : fill(buffer, offset, length);
    }

    private int fill(byte[] buffer, int offset, int length) {
        work.checkCancelled();
        int count = (int) Math.min(length, size - position);
        try {
            file.read(MemorySegment.ofArray(buffer).asSlice(offset, count), position);
        } catch (IOException e) {
            throw ColdvacException.io("read", path, e);
        }
        crc.update(buffer, offset, count);
        position += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
