package io.coldvac.engine.io;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The system calls that Java does not offer. */
@SuppressWarnings("restricted")
public final class Libc {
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

    private static final MethodHandle MADVISE =
            function("madvise", ValueLayout.ADDRESS, ValueLayout.JAVA_LONG, ValueLayout.JAVA_INT);
    private static final MethodHandle OPEN = function("open", ValueLayout.ADDRESS, ValueLayout.JAVA_INT);
    private static final MethodHandle FLOCK = function("flock", ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);
    private static final MethodHandle FCNTL =
            function("fcntl", ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT);
    private static final MethodHandle CLOSE = function("close", ValueLayout.JAVA_INT);
    private static final MethodHandle GETRLIMIT = function("getrlimit", ValueLayout.JAVA_INT, ValueLayout.ADDRESS);
    private static final @Nullable MethodHandle SYNCFS =
            syncfsReportsErrors() ? function("syncfs", ValueLayout.JAVA_INT) : null;

    private static final @Nullable MethodHandle FALLOCATE = LINUX
            ? function(
                    "fallocate",
                    ValueLayout.JAVA_INT,
                    ValueLayout.JAVA_INT,
                    ValueLayout.JAVA_LONG,
                    ValueLayout.JAVA_LONG)
            : null;

    private Libc() {}

    /**
     * Takes a {@code flock}. Java's own locks would not do: the process loses those as soon as any thread closes any
     * descriptor of the file, and they do not keep two jobs of one process apart.
     */
    static Optional<Closeable> tryLock(Path file, boolean exclusive) throws IOException {
        int descriptor = open(file, exclusive ? READ_WRITE : READ_ONLY);
        int result = call(FLOCK, descriptor, (exclusive ? LOCK_EXCLUSIVE : LOCK_SHARED) | LOCK_NO_WAIT);
        if (result < 0) {
            call(CLOSE, descriptor);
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
                call(CLOSE, descriptor);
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
            return call(FCNTL, descriptor, SET_SIGNAL, SIGURG) == 0
                    && call(FCNTL, descriptor, SET_LEASE, WRITE_LEASE) == -WOULD_BLOCK;
        } finally {
            call(CLOSE, descriptor);
        }
    }

    static Optional<OpenFileSystem> openFileSystem(Path directory, long device) throws IOException {
        MethodHandle syncfs = SYNCFS;
        if (syncfs == null) {
            return Optional.empty();
        }
        int descriptor = open(directory, READ_ONLY);
        OpenFileSystem.Step syncer = () -> {
            int result = call(syncfs, descriptor);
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
            call(FALLOCATE, descriptor, 0, 0L, bytes);
            call(CLOSE, descriptor);
        }
    }

    /** Swaps two paths in one step. Local file systems of Linux can, and NFS cannot. */
    public static void exchange(Path one, Path other) throws IOException {
        if (Linker.nativeLinker().defaultLookup().find("renameat2").isEmpty()) {
            throw new IOException("this system has no renameat2");
        }
        MethodHandle rename = function(
                "renameat2",
                ValueLayout.JAVA_INT,
                ValueLayout.ADDRESS,
                ValueLayout.JAVA_INT,
                ValueLayout.ADDRESS,
                ValueLayout.JAVA_INT);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment from = arena.allocateFrom(one.toString());
            MemorySegment to = arena.allocateFrom(other.toString());
            int result = call(rename, WORKING_DIRECTORY, from, WORKING_DIRECTORY, to, RENAME_EXCHANGE);
            if (result < 0) {
                throw failure("renameat2", result);
            }
        }
    }

    /** What {@code ulimit -n} is for this process, or 0 if the system does not say. */
    static long openFileLimit() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment softAndHard = arena.allocate(ValueLayout.JAVA_LONG, 2);
            call(GETRLIMIT, OPEN_FILES_RESOURCE, softAndHard);
            return softAndHard.get(ValueLayout.JAVA_LONG, 0) & Long.MAX_VALUE;
        } catch (IOException e) {
            return 0;
        }
    }

    /** For memory that holds only zeros. Its small pages are discarded, so that the next access can get a huge one. */
    public static void preferHugePages(MemorySegment memory) {
        try {
            if (LINUX && call(MADVISE, memory, memory.byteSize(), HUGE_PAGES) == 0) {
                call(MADVISE, memory, memory.byteSize(), DISCARD);
            }
        } catch (IOException e) {
            System.getLogger(Libc.class.getName()).log(System.Logger.Level.DEBUG, "No huge pages", e);
        }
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
            int descriptor = call(OPEN, arena.allocateFrom(path.toString()), flags | CLOSE_ON_EXEC);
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

    /** Returns the function's result, or minus errno if that is negative. */
    private static int call(MethodHandle function, Object... arguments) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemoryLayout layout = Linker.Option.captureStateLayout();
            MemorySegment state = arena.allocate(layout);
            List<Object> all = new ArrayList<>(List.of(arguments));
            all.addFirst(state);
            int result = (Integer) function.invokeWithArguments(all);
            long errno = layout.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
            return result >= 0 ? result : -state.get(ValueLayout.JAVA_INT, errno);
        } catch (Throwable e) {
            throw new IOException("a system call could not be made: " + e, e);
        }
    }

    static MethodHandle function(String name, MemoryLayout... arguments) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name),
                FunctionDescriptor.of(ValueLayout.JAVA_INT, arguments),
                Linker.Option.captureCallState("errno"));
    }
}
