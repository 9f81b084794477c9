package io.coldvac.engine.index.bloom;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexStats;
import io.coldvac.engine.index.support.CountingVacuum;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.VacuumVisitor;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import java.util.BitSet;
import java.util.function.Supplier;

/** The vacuum of one bloom index. It takes one byte of memory for each page. */
public final class BloomVacuum extends CountingVacuum {
    private enum Kind {
        FULL,
        HAS_ROOM,
        DELETED,
        NEWLY_DELETED
    }

    private final IndexContext context;
    private final BloomLayout layout;
    private final PageKinds<Kind> kinds;

    public BloomVacuum(IndexContext context) {
        this.context = context;
        layout = BloomLayout.read(context.fork());
        kinds = new PageKinds<>(Kind.class, context.fork().blocks());
    }

    /** As in the server, for the counts in pg_class. */
    @Override
    public boolean needsRoundWithoutDeadItems() {
        return true;
    }

    @Override
    public PageVisitor visitor(DeadTids dead) {
        return new Visitor(dead);
    }

    @Override
    public void finishRound(Supplier<DeadTids> dead) {}

    @Override
    public IndexStats cleanup() {
        IndexEditor.updateMetapage(context, page -> BloomLayout.setPagesWithRoom(page, kinds.blocksOf(Kind.HAS_ROOM)));
        BitSet reusable = kinds.setOf(Kind.DELETED, Kind.NEWLY_DELETED);
        int newlyDeleted = kinds.count(Kind.NEWLY_DELETED);
        return new IndexStats(tuples.removed(), tuples.remaining(), newlyDeleted, reusable.cardinality(), reusable);
    }

    private final class Visitor extends VacuumVisitor {
        Visitor(DeadTids dead) {
            super(layout.capacity(), dead, tuples);
        }

        @Override
        public boolean visit(int block, Page page) {
            if (block == Pages.METAPAGE || kinds.get(block) == Kind.NEWLY_DELETED) {
                return false;
            }
            if (!BloomLayout.isInUse(page)) {
                kinds.set(block, Kind.DELETED);
                return false;
            }
            layout.collect(page, batch);
            int dead = findDead();
            int kept = batch.count() - dead;
            kinds.set(block, kept == layout.capacity() ? Kind.FULL : Kind.HAS_ROOM);
            if (dead == 0) {
                return false;
            }
            layout.removeDead(page, batch, dead);
            if (kept == 0) {
                kinds.set(block, Kind.NEWLY_DELETED);
            }
            return true;
        }
    }
}
