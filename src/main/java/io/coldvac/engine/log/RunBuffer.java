package io.coldvac.engine.log;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.relation.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Memory for one run of pages and for the description of their changes. Idle ones are kept for the next job. */
public final class RunBuffer {
    public static final int BLOCKS = Segments.RUN_BLOCKS;
    public static final int BYTES = BLOCKS * Page.BYTES;

    /** Fresh memory costs a fault for each of the system's pages, which a short job would notice. */
    private static final int MOST_IDLE = 160;

    /** So many of the idle ones are likely to be taken again soon, and keep the room that large deltas needed. */
    private static final int IN_TURNOVER = 2 * Runtime.getRuntime().availableProcessors() + 4;

    private static final List<RunBuffer> IDLE = new ArrayList<>();

    final PageDelta delta = new PageDelta();
    final DeltaWriter deltaWriter = new DeltaWriter(delta);

    private final Slab.Part part = Slab.take();
    private final Page[] pages = new Page[BLOCKS];

    private RunBuffer() {
        Arrays.setAll(pages, slot -> new Page(slots(slot, 1)));
    }

    /** The buffer that was given back last, which is the likeliest to be in a processor's cache. */
    public static RunBuffer take() {
        RunBuffer idle;
        synchronized (IDLE) {
            idle = IDLE.isEmpty() ? null : IDLE.removeLast();
        }
        return idle != null ? idle : new RunBuffer();
    }

    public void giveBack() {
        delta.clear();
        synchronized (IDLE) {
            if (IDLE.size() < MOST_IDLE) {
                IDLE.addLast(this);
                if (IDLE.size() > IN_TURNOVER) {
                    IDLE.get(IDLE.size() - 1 - IN_TURNOVER).delta.shrink();
                }
                return;
            }
        }
        part.free();
    }

    public Page page(int slot) {
        return pages[slot];
    }

    public MemorySegment slots(int first, int count) {
        return part.memory().asSlice((long) first * Page.BYTES, (long) count * Page.BYTES);
    }
}
