package io.coldvac.engine.io;

import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** Passes every call on, as the base of a file that adds something to a few of them. */
public abstract class ForwardingFile implements StorageFile {
    private final StorageFile target;

    protected ForwardingFile(StorageFile target) {
        this.target = target;
    }

    @Override
    public long size() throws IOException {
        return target.size();
    }

    @Override
    public void read(MemorySegment memory, long position) throws IOException {
        target.read(memory, position);
    }

    @Override
    public void write(MemorySegment memory, long position) throws IOException {
        target.write(memory, position);
    }

    @Override
    public void setLength(long length) throws IOException {
        target.setLength(length);
    }

    @Override
    public void sync() throws IOException {
        target.sync();
    }

    @Override
    public void close() throws IOException {
        target.close();
    }
}
