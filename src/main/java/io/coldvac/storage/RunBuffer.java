package io.coldvac.storage;

import io.coldvac.format.Page;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Memory for one run of pages and for the description of their changes. Idle ones are kept for the next job. */
final class RunBuffer {
    static final int BYTES = ScanOptions.RUN_BLOCKS * Page.BYTES;

    /** Fresh memory costs a fault for each of the system's pages, which a short job would notice. */
    private static final int MOST_IDLE = 160;

    private static final Deque<RunBuffer> IDLE = new ArrayDeque<>();

    final PageDelta delta = new PageDelta();
    final DeltaWriter deltaWriter = new DeltaWriter(delta);

    private final Slab.Part part = Slab.take();
    private final Page[] pages = new Page[ScanOptions.RUN_BLOCKS];

    private RunBuffer() {
        Arrays.setAll(pages, slot -> new Page(slots(slot, 1)));
    }

    /** The buffer that was given back last, which is the likeliest to be in a processor's cache. */
    static RunBuffer take() {
        RunBuffer idle;
        synchronized (IDLE) {
            idle = IDLE.pollLast();
        }
        return idle != null ? idle : new RunBuffer();
    }

    void giveBack() {
        delta.clear();
        synchronized (IDLE) {
            if (IDLE.size() < MOST_IDLE) {
                IDLE.addLast(this);
                return;
            }
        }
        part.free();
    }

    Page page(int slot) {
        return pages[slot];
    }

    MemorySegment slots(int first, int count) {
        return part.memory().asSlice((long) first * Page.BYTES, (long) count * Page.BYTES);
    }
}
