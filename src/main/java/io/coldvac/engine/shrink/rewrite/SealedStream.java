package io.coldvac.engine.shrink.rewrite;

import io.coldvac.engine.io.StorageFile;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * The start of a file as a stream of any length, behind a seal.
 *
 * <pre>0 where the content ends | 8 its CRC-32C | 12 content</pre>
 */
final class SealedStream {
    private static final int SEAL_BYTES = 12;
    private static final int BUFFER_BYTES = 1 << 17;

    /** Writes the content. */
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private SealedStream() {}

    /** Returns where the content ends. */
    static long write(StorageFile file, Content content) throws IOException {
        Output raw = new Output(file);
        CRC32C crc = new CRC32C();
        try (OutputStream out = new BufferedOutputStream(new CheckedOutputStream(raw, crc), BUFFER_BYTES)) {
            content.writeTo(out);
        }
        ByteBuffer seal = ByteBuffer.allocate(SEAL_BYTES).putLong(raw.position).putInt((int) crc.getValue());
        file.write(MemorySegment.ofArray(seal.array()), 0);
        return raw.position;
    }

    /** Returns where the content ends, or nothing if it is not what was written. */
    static OptionalLong verify(StorageFile file) throws IOException {
        ByteBuffer seal = ByteBuffer.allocate(SEAL_BYTES);
        if (file.size() >= SEAL_BYTES) {
            file.read(MemorySegment.ofArray(seal.array()), 0);
        }
        long end = seal.getLong();
        if (end <= SEAL_BYTES || end > file.size()) {
            return OptionalLong.empty();
        }
        CRC32C crc = new CRC32C();
        new CheckedInputStream(new Input(file, end), crc).transferTo(OutputStream.nullOutputStream());
        return (int) crc.getValue() == seal.getInt() ? OptionalLong.of(end) : OptionalLong.empty();
    }

    static InputStream read(StorageFile file) throws IOException {
        return new BufferedInputStream(new Input(file, file.size()), BUFFER_BYTES);
    }

    private static final class Output extends OutputStream {
        private final StorageFile file;
        private long position = SEAL_BYTES;

        Output(StorageFile file) {
            this.file = file;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            file.write(MemorySegment.ofArray(bytes).asSlice(offset, length), position);
            position += length;
        }
    }

    private static final class Input extends InputStream {
        private final StorageFile file;
        private final long end;
        private long position = SEAL_BYTES;

        Input(StorageFile file, long end) {
            this.file = file;
            this.end = end;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (position == end) {
                return -1;
            }
            int count = (int) Math.min(length, end - position);
            file.read(MemorySegment.ofArray(bytes).asSlice(offset, count), position);
            position += count;
            return count;
        }
    }
}
