package io.coldvac.engine.io;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Describes a directory entry with one call to Linux. A job asks about some thirty for each table, half of which do not
 * exist, and Java builds two exceptions to report each of those.
 */
final class Statx {
    private static final int WORKING_DIRECTORY = -100;
    private static final int NO_FOLLOW = 0x100;
    private static final int TYPE_LINKS_AND_SIZE = 0x1 | 0x4 | 0x200;
    private static final int NO_SUCH_ENTRY = 2;

    /** The answer's layout is the same on every processor. */
    private static final int ANSWER_BYTES = 256;

    private static final int LINKS = 16;
    private static final int MODE = 28;
    private static final int SIZE = 40;

    private static final @Nullable CFunction STATX = CFunction.find("statx").orElse(null);

    /** Asks in the ordinary way, which also has the words for an error. */
    interface Otherwise {
        Optional<FileStatus> status(Path path) throws IOException;
    }

    private Statx() {}

    static Optional<FileStatus> status(Path path, Otherwise otherwise) throws IOException {
        String name = path.toString();
        // Beyond ASCII, the text of a path does not tell its bytes.
        if (STATX == null || name.isEmpty() || name.getBytes(StandardCharsets.UTF_8).length != name.length()) {
            return otherwise.status(path);
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(ANSWER_BYTES, Long.BYTES);
            int result = STATX.call(
                    WORKING_DIRECTORY,
                    arena.allocateFrom(name).address(),
                    NO_FOLLOW,
                    TYPE_LINKS_AND_SIZE,
                    answer.address());
            if (result == 0 && (answer.get(ValueLayout.JAVA_INT, 0) & TYPE_LINKS_AND_SIZE) == TYPE_LINKS_AND_SIZE) {
                return Optional.of(FileStatus.ofMode(
                        answer.get(ValueLayout.JAVA_SHORT, MODE),
                        answer.get(ValueLayout.JAVA_LONG, SIZE),
                        answer.get(ValueLayout.JAVA_INT, LINKS)));
            }
            boolean missing = result == -NO_SUCH_ENTRY;
            return missing ? Optional.empty() : otherwise.status(path);
        }
    }
}
