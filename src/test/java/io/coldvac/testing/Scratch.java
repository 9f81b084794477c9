package io.coldvac.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.util.FileSystemUtils;

/**
 * A temporary directory that, unlike JUnit's, the account running PostgreSQL can enter. It lies in memory where there
 * is room, or under the system property {@code coldvac.scratch}.
 */
public final class Scratch implements AutoCloseable {
    /** Containers often have a /dev/shm of 64 MB, which one cluster fills. */
    private static final long ROOM_BYTES = 2L << 30;

    private static final Path ROOT = createRoot();
    private static final AtomicInteger NEXT = new AtomicInteger();

    private final Path path;

    private Scratch(Path path) {
        this.path = path;
    }

    public static Scratch create() {
        try {
            return new Scratch(openToAll(Files.createDirectory(ROOT.resolve(String.valueOf(NEXT.incrementAndGet())))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The parent of all scratch directories of this JVM, and so an attach root for every {@link TestCluster}. */
    public static Path root() {
        return ROOT;
    }

    public Path path() {
        return path;
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    @Override
    public void close() {
        delete(path);
    }

    private static Path createRoot() {
        File memory = new File("/dev/shm");
        boolean fits = memory.canWrite() && memory.getUsableSpace() >= ROOM_BYTES;
        String parent =
                System.getProperty("coldvac.scratch", fits ? memory.getPath() : System.getProperty("java.io.tmpdir"));
        try {
            Path root = openToAll(Files.createTempDirectory(Path.of(parent), "coldvac-test-"))
                    .toRealPath();
            Leftovers.register(() -> delete(root));
            return root;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path openToAll(Path directory) throws IOException {
        return Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private static void delete(Path directory) {
        try {
            FileSystemUtils.deleteRecursively(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
