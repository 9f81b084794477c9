package io.coldvac.engine.io;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The system calls that Java does not offer. */
@SuppressWarnings("restricted")
public final class Libc {
    public static final int HUGE_PAGE_BYTES = 2 << 20;

    private static final boolean LINUX = System.getProperty("os.name", "").equals("Linux");
    private static final int READ_ONLY = 0;
    private static final int READ_WRITE = 2;
    private static final int CLOSE_ON_EXEC = LINUX ? 0x80000 : 0x1000000;
    private static final int LOCK_SHARED = 1;
    private static final int LOCK_EXCLUSIVE = 2;
    private static final int LOCK_NO_WAIT = 4;
    private static final int WOULD_BLOCK = LINUX ? 11 : 35;
    private static final int NO_SPACE = 28;
    private static final int OPEN_FILES_RESOURCE = LINUX ? 7 : 8;

    private static final int SET_SIGNAL = 10;
    private static final int SET_LEASE = 1024;
    private static final int WRITE_LEASE = 1;
    private static final int SIGURG = 23;

    private static final int WORKING_DIRECTORY = -100;
    private static final int RENAME_EXCHANGE = 2;

    private static final int DISCARD = 4;
    private static final int HUGE_PAGES = 14;

    private static final CFunction ALLOCATE = CFunction.of("posix_memalign");
    private static final CFunction FREE = CFunction.of("free");
    private static final CFunction MADVISE = CFunction.of("madvise");
    private static final CFunction OPEN = CFunction.of("open");
    private static final CFunction FLOCK = CFunction.of("flock");
    private static final CFunction FCNTL = CFunction.of("fcntl");
    private static final CFunction CLOSE = CFunction.of("close");
    private static final CFunction GETRLIMIT = CFunction.of("getrlimit");
    private static final @Nullable CFunction SYNCFS = syncfsReportsErrors() ? CFunction.of("syncfs") : null;
    private static final @Nullable CFunction FALLOCATE = LINUX ? CFunction.of("fallocate") : null;

    private Libc() {}

    /**
     * Takes a {@code flock}. Java's own locks would not do: the process loses those as soon as any thread closes any
     * descriptor of the file, and they do not keep two jobs of one process apart.
     */
    static Optional<Closeable> tryLock(Path file, boolean exclusive) throws IOException {
        int descriptor = open(file, exclusive ? READ_WRITE : READ_ONLY);
        int result = FLOCK.call(descriptor, (exclusive ? LOCK_EXCLUSIVE : LOCK_SHARED) | LOCK_NO_WAIT);
        if (result < 0) {
            CLOSE.call(descriptor);
            if (result == -WOULD_BLOCK) {
                return Optional.empty();
            }
            throw failure("flock", result);
        }
        return Optional.of(closerOf(descriptor));
    }

    /** It may be called twice, by when the number could be another file's. */
    private static Closeable closerOf(int descriptor) {
        AtomicBoolean held = new AtomicBoolean(true);
        return () -> {
            if (held.getAndSet(false)) {
                CLOSE.call(descriptor);
            }
        };
    }

    /** Takes a write lease and gives it back. Linux grants one only on a file that nobody else has open. */
    static boolean refusesLease(Path file) throws IOException {
        if (!LINUX) {
            return false;
        }
        int descriptor = open(file, READ_ONLY);
        try {
            // Whoever opens the file meanwhile signals us, by default with SIGIO, which would end the process.
            return FCNTL.call(descriptor, SET_SIGNAL, SIGURG) == 0
                    && FCNTL.call(descriptor, SET_LEASE, WRITE_LEASE) == -WOULD_BLOCK;
        } finally {
            CLOSE.call(descriptor);
        }
    }

    static Optional<OpenFileSystem> openFileSystem(Path directory, long device) throws IOException {
        CFunction syncfs = SYNCFS;
        if (syncfs == null) {
            return Optional.empty();
        }
        int descriptor = open(directory, READ_ONLY);
        OpenFileSystem.Step syncer = () -> {
            int result = syncfs.call(descriptor);
            if (result < 0) {
                throw failure("syncfs", result);
            }
        };
        return Optional.of(new OpenFileSystem(device, syncer, closerOf(descriptor)));
    }

    /** A file system that cannot, or that is full, says so soon enough when the file is written. */
    static void reserve(Path file, long bytes) throws IOException {
        if (FALLOCATE != null) {
            int descriptor = open(file, READ_WRITE);
            FALLOCATE.call(descriptor, 0, 0, bytes);
            CLOSE.call(descriptor);
        }
    }

    /** Swaps two paths in one step. Local file systems of Linux can, and NFS cannot. */
    public static void exchange(Path one, Path other) throws IOException {
        CFunction rename =
                CFunction.find("renameat2").orElseThrow(() -> new IOException("this system has no renameat2"));
        try (Arena arena = Arena.ofConfined()) {
            long from = arena.allocateFrom(one.toString()).address();
            long to = arena.allocateFrom(other.toString()).address();
            int result = rename.call(WORKING_DIRECTORY, from, WORKING_DIRECTORY, to, RENAME_EXCHANGE);
            if (result < 0) {
                throw failure("renameat2", result);
            }
        }
    }

    /** What {@code ulimit -n} is for this process, or 0 if the system does not say. */
    static long openFileLimit() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment softAndHard = arena.allocate(ValueLayout.JAVA_LONG, 2);
            GETRLIMIT.call(OPEN_FILES_RESOURCE, softAndHard.address());
            return softAndHard.get(ValueLayout.JAVA_LONG, 0) & Long.MAX_VALUE;
        }
    }

    /**
     * One huge page of the system's, until the arena closes. The arena's own allocation would clear the memory, and so
     * fill it with small pages.
     */
    public static MemorySegment allocateHugePage(Arena arena) {
        MemorySegment answer = arena.allocate(ValueLayout.JAVA_LONG);
        if (ALLOCATE.call(answer.address(), HUGE_PAGE_BYTES, HUGE_PAGE_BYTES) != 0) {
            throw new OutOfMemoryError("no memory is left for a buffer");
        }
        long address = answer.get(ValueLayout.JAVA_LONG, 0);
        if (LINUX && MADVISE.call(address, HUGE_PAGE_BYTES, HUGE_PAGES) == 0) {
            // Memory that was in use before has small pages.
            MADVISE.call(address, HUGE_PAGE_BYTES, DISCARD);
        }
        return MemorySegment.ofAddress(address).reinterpret(HUGE_PAGE_BYTES, arena, _ -> FREE.call(address));
    }

    /** Before Linux 5.17, syncfs could succeed although a write had failed. */
    private static boolean syncfsReportsErrors() {
        String[] parts = System.getProperty("os.version", "").split("\\D", 3);
        if (!LINUX || parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
            return false;
        }
        return Integer.parseInt(parts[0]) * 1000 + Integer.parseInt(parts[1]) >= 5017;
    }

    private static int open(Path path, int flags) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = OPEN.call(arena.allocateFrom(path.toString()).address(), flags | CLOSE_ON_EXEC);
            if (descriptor < 0) {
                throw failure("open", descriptor);
            }
            return descriptor;
        }
    }

    private static IOException failure(String function, int result) {
        return new IOException(
                result == -NO_SPACE ? "No space left on device" : function + " failed, errno " + -result);
    }
}
