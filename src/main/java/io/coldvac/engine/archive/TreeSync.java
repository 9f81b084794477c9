package io.coldvac.engine.archive;

import io.coldvac.engine.io.OpenFileSystem;
import io.coldvac.engine.io.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOStream;
import org.jspecify.annotations.Nullable;

/** Makes whole directories durable. It is opened before they are written, or it could miss a write that failed. */
public final class TreeSync implements Closeable {
    private final @Nullable OpenFileSystem whole;

    /** For the file system of this directory. */
    public TreeSync(Storage storage, Path directory) throws IOException {
        whole = storage.openFileSystem(directory).orElse(null);
    }

    /** Makes a directory on that file system, and all below it, durable. No link is followed. */
    public void sync(Path directory) throws IOException {
        if (whole != null) {
            whole.sync();
            return;
        }
        try (Stream<Path> paths = Files.find(directory, Integer.MAX_VALUE, (_, kind) -> !kind.isSymbolicLink())) {
            IOStream.adapt(paths).forEach(Trees::sync);
        }
    }

    @Override
    public void close() throws IOException {
        if (whole != null) {
            whole.close();
        }
    }
}
