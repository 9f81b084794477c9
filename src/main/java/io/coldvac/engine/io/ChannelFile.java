package io.coldvac.engine.io;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A real file. Interrupting a thread that uses it closes it, so the engine is stopped by a flag instead. */
public final class ChannelFile implements StorageFile {
    private final FileChannel channel;

    public ChannelFile(FileChannel channel) {
        this.channel = channel;
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public void read(MemorySegment target, long position) throws IOException {
        ByteBuffer buffer = target.asByteBuffer();
        while (buffer.hasRemaining()) {
            if (channel.read(buffer, position + buffer.position()) < 0) {
                throw new EOFException("the file ends at byte " + (position + buffer.position()));
            }
        }
    }

    @Override
    public void write(MemorySegment source, long position) throws IOException {
        ByteBuffer buffer = source.asByteBuffer();
        while (buffer.hasRemaining()) {
            channel.write(buffer, position + buffer.position());
        }
    }

    @Override
    public void setLength(long length) throws IOException {
        if (length > channel.size()) {
            write(MemorySegment.ofArray(new byte[1]), length - 1);
        } else {
            channel.truncate(length);
        }
    }

    @Override
    public void sync() throws IOException {
        channel.force(false);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
