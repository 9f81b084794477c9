package io.coldvac.engine.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** What the system offers for going round its cache. */
public final class DirectIo {
    /** Of buffers, positions and lengths. */
    public static final int ALIGNMENT = 4096;

    private static final int SAMPLES = 32;
    private static final int MOST_CACHED_SAMPLES = SAMPLES / 4;

    private DirectIo() {}

    /** Empty where the JDK or the file system has no direct I/O, or needs larger units. */
    static Optional<FileChannel> open(Path file, Set<OpenOption> options) {
        try {
            if (ALIGNMENT % Files.getFileStore(file).getBlockSize() != 0) {
                return Optional.empty();
            }
            Set<OpenOption> all = new HashSet<>(options);
            // By name, since the compiler's warning about this supported option cannot be turned off.
            Object direct = Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
            all.add((OpenOption) requireNonNull(direct));
            return Optional.of(FileChannel.open(file, all));
        } catch (IOException | ReflectiveOperationException | UnsupportedOperationException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    /** Asks about a few places. The mapping is never read. */
    static boolean isCold(FileChannel channel) throws IOException {
        long size = channel.size();
        if (size == 0) {
            return false;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mapping = channel.map(FileChannel.MapMode.READ_ONLY, 0, size, arena);
            int cached = 0;
            for (int sample = 0; sample < SAMPLES; sample++) {
                cached += mapping.asSlice(size * sample / SAMPLES, 1).isLoaded() ? 1 : 0;
            }
            return cached <= MOST_CACHED_SAMPLES;
        }
    }
}
