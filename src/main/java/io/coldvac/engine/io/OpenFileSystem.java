package io.coldvac.engine.io;

import java.io.Closeable;
import java.io.IOException;

/**
 * A descriptor for syncing a whole file system. It hears of every write that fails after it was opened. Of an earlier
 * one it does not if any process has been told already, so it is to be opened before the writes that it vouches for.
 *
 * @param device equal for two directories of one file system
 */
public record OpenFileSystem(long device, Step syncer, Closeable descriptor) implements Closeable {
    /** A call to the system. */
    public interface Step {
        void run() throws IOException;
    }

    public void sync() throws IOException {
        syncer.run();
    }

    /** The same descriptor, with a step that follows each sync. */
    public OpenFileSystem afterSync(Step step) {
        Step both = () -> {
            sync();
            step.run();
        };
        return new OpenFileSystem(device, both, descriptor);
    }

    @Override
    public void close() throws IOException {
        descriptor.close();
    }
}
