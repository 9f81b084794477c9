package io.coldvac.engine.wal;

import io.coldvac.engine.io.Libc;
import io.coldvac.engine.work.EngineThreads;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** The memory from which WAL is written: one window is filled while the device takes the ones before it. */
final class WriteWindows implements AutoCloseable {
    /** A huge page of the system's, which a device transfers as one piece. */
    static final int BYTES = Libc.HUGE_PAGE_BYTES;

    private static final int MOST = 4;

    private final Arena arena = Arena.ofShared();

    /** The oldest first; the last is being filled. */
    private final Deque<Window> windows = new ArrayDeque<>();

    private static final class Window {
        final MemorySegment memory;
        CompletableFuture<?> write = CompletableFuture.completedFuture(true);

        Window(MemorySegment memory) {
            this.memory = memory;
        }
    }

    /** Turns to a window that no write uses, and returns it. */
    MemorySegment next() {
        Window oldest = windows.peekFirst();
        if (oldest != null && (oldest.write.isDone() || windows.size() == MOST)) {
            EngineThreads.join(oldest.write);
            windows.addLast(windows.removeFirst());
        } else {
            windows.addLast(new Window(Libc.allocateHugePage(arena)));
        }
        return windows.getLast().memory;
    }

    /** Starts a write from the current window, whose last one has ended. */
    void writeInBackground(Runnable write) {
        windows.getLast().write = EngineThreads.async(write);
    }

    /** Throws if a write has failed. */
    void awaitWrites() {
        windows.forEach(window -> EngineThreads.join(window.write));
    }

    @Override
    public void close() {
        windows.forEach(window -> window.write.handle((_, _) -> true).join());
        arena.close();
    }
}
