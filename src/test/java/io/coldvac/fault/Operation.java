package io.coldvac.fault;

import java.io.IOException;
import java.nio.file.Path;

/** One call on a {@link SimulatedStorage}. */
record Operation(Kind kind, Path path) {
    enum Kind {
        /** Reading data or metadata. */
        READ,
        /** Writing data, or changing a length. */
        WRITE,
        /** Creating, renaming or removing a name. */
        NAME,
        /** An fsync of a file, a directory or the file system. */
        SYNC
    }

    /** Sees each operation before it happens, while no other can. Throwing makes the operation fail. */
    @FunctionalInterface
    interface Observer {
        void before(Operation operation) throws IOException;
    }

    boolean changesAnything() {
        return kind != Kind.READ;
    }

    @Override
    public String toString() {
        return kind + " " + SimulatedStorage.DATA_DIRECTORY.relativize(path);
    }
}
