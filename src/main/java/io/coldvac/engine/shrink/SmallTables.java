package io.coldvac.engine.shrink;

import io.coldvac.engine.page.PageStore;
import java.util.ArrayList;
import java.util.List;

/** Gathers the plans of small tables, whose shrinks are nearly all syncs, so that a group of them can share those. */
public final class SmallTables {
    private static final int MOST_TABLES = 256;

    /** A group holds about this many stages' worth of pages at most. */
    private static final int MOST_STAGES = 4;

    private record Waiting(ShrinkPlan plan, Runnable whenShrunk) {}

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

    /** The table is shrunk with its group, by this call or a later one. */
    public void add(ShrinkPlan plan, PageStore store, Runnable whenShrunk) {
        boolean full;
        synchronized (this) {
            waiting.add(new Waiting(plan, whenShrunk));
            blocks += plan.allOldBlocks();
            full = waiting.size() >= MOST_TABLES || blocks >= (long) MOST_STAGES * shrinker.stageBlocks;
        }
        if (full) {
            finish(store);
        }
    }

    /** Shrinks all that wait, even in a job that has been cancelled, whose progress has counted them. */
    public void finish(PageStore store) {
        List<Waiting> group;
        synchronized (this) {
            group = waiting;
            waiting = new ArrayList<>();
            blocks = 0;
        }
        if (!group.isEmpty()) {
            shrinker.carryOutTogether(group.stream().map(Waiting::plan).toList(), store);
            group.forEach(table -> table.whenShrunk().run());
        }
    }
}
