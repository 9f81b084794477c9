package io.coldvac.engine.shrink;

import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.shrink.plan.ShrinkPlan;
import io.coldvac.engine.shrink.plan.ShrinkProgress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers the plans of small tables, whose shrinks are nearly all syncs, so that a group of them can share those. */
public final class SmallTables {
    private static final int MOST_TABLES = 256;

    /** A group holds about this many stages' worth of pages at most. */
    private static final int MOST_STAGES = 4;

    record Waiting(ShrinkPlan plan, ShrinkProgress progress, Consumer<Boolean> whenOver) {}

    private final Shrinker shrinker;
    private List<Waiting> waiting = new ArrayList<>();
    private long blocks;

    public SmallTables(Shrinker shrinker) {
        this.shrinker = shrinker;
    }

    /** A TOAST table may lose values only once no row points at them, so their owner cannot wait. */
    public boolean accepts(ShrinkPlan plan) {
        return shrinker.isSmall(plan.allOldBlocks()) && !plan.survey().dropsToastValues();
    }

    /** The table is shrunk with its group, by this call or a later one. {@code whenOver} hears whether that succeeded. */
    public void add(ShrinkPlan plan, PageStore store, ShrinkProgress progress, Consumer<Boolean> whenOver) {
        boolean full;
        synchronized (this) {
            waiting.add(new Waiting(plan, progress, whenOver));
            blocks += plan.allOldBlocks();
            full = waiting.size() >= MOST_TABLES || blocks >= (long) MOST_STAGES * shrinker.stageBlocks;
        }
        if (full) {
            finish(store);
        }
    }

    /** Shrinks all that wait, even in a job that has been cancelled. */
    public void finish(PageStore store) {
        List<Waiting> group;
        synchronized (this) {
            group = waiting;
            waiting = new ArrayList<>();
            blocks = 0;
        }
        if (group.isEmpty()) {
            return;
        }
        boolean shrunk = false;
        try {
            shrinker.carryOutTogether(group, store);
            shrunk = true;
        } finally {
            for (Waiting table : group) {
                table.whenOver().accept(shrunk);
            }
        }
    }
}
