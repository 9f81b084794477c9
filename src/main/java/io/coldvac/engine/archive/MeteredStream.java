package io.coldvac.engine.archive;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.IntConsumer;

/** Reports the length of every read. It neither skips nor marks, so no byte passes unseen, and it closes nothing. */
final class MeteredStream extends InputStream {
    private final InputStream source;
    private final IntConsumer meter;

    MeteredStream(InputStream source, IntConsumer meter) {
        this.source = source;
        this.meter = meter;
    }

    @Override
    public int read() throws IOException {
        int value = source.read();
        if (value >= 0) {
            meter.accept(1);
        }
        return value;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        // Never short before the end: inside a sparse entry the tar library takes a short read for the start of a hole.
        int count = source.readNBytes(buffer, offset, length);
        meter.accept(count);
        return count == 0 && length > 0 ? -1 : count;
    }
}
