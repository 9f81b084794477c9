package io.coldvac.engine.io;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** An open file. Several threads may use it at once. */
public interface StorageFile extends Closeable {
    long size() throws IOException;

    /** Fills {@code target}, or throws {@link java.io.EOFException}. */
    void read(MemorySegment target, long position) throws IOException;

    void write(MemorySegment source, long position) throws IOException;

    /** Cuts the file, or lengthens it with zeros that may not be allocated yet. */
    void setLength(long length) throws IOException;

    /** Makes the contents and the length durable. */
    void sync() throws IOException;
}
