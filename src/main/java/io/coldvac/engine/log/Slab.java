package io.coldvac.engine.log;

import io.coldvac.engine.io.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One huge page of the system's, shared by a few run buffers. A device then transfers a run as one piece instead of
 * 128, and the processor looks up fewer addresses.
 */
final class Slab {
    private static final int PARTS = Libc.HUGE_PAGE_BYTES / RunBuffer.BYTES;

    private static @Nullable Slab newest;

    private final Arena arena = Arena.ofShared();
    private final MemorySegment memory = Libc.allocateHugePage(arena);
    private int taken;
    private int freed;

    /** The memory for one run. */
    record Part(Slab slab, MemorySegment memory) {
        void free() {
            slab.freeOne();
        }
    }

    private Slab() {}

    static synchronized Part take() {
        if (newest == null || newest.taken == PARTS) {
            newest = new Slab();
        }
        return new Part(newest, newest.memory.asSlice((long) newest.taken++ * RunBuffer.BYTES, RunBuffer.BYTES));
    }

    private synchronized void freeOne() {
        if (++freed == PARTS) {
            arena.close();
        }
    }
}
