package io.coldvac.engine.index.spgist;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexStats;
import io.coldvac.engine.index.support.CountingVacuum;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.Recycling;
import io.coldvac.engine.index.support.VacuumVisitor;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import java.util.BitSet;
import java.util.function.Supplier;

/** The vacuum of one SP-GiST index. It takes one byte of memory for each page. */
public final class SpGistVacuum extends CountingVacuum {
    private enum Kind {
        IN_USE,
        EMPTY,
        EMPTIED
    }

    private final Recycling recycling;
    private final PageKinds<Kind> kinds;

    public SpGistVacuum(IndexContext context) {
        SpGistPage.checkMetapage(context.fork());
        recycling = Recycling.of(context);
        kinds = new PageKinds<>(Kind.class, context.fork().blocks());
    }

    /** Inserts leave redirects and placeholders behind. */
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
        BitSet reusable = kinds.setOf(Kind.EMPTY, Kind.EMPTIED);
        return new IndexStats(
                tuples.removed(), tuples.remaining(), kinds.count(Kind.EMPTIED), reusable.cardinality(), reusable);
    }

    private final class Visitor extends VacuumVisitor {
        private final PageCleaner cleaner = new PageCleaner(batch, recycling::allowsReuseOfShort);

        Visitor(DeadTids dead) {
            super(SpGistPage.MAX_ITEMS, dead, tuples);
        }

        @Override
        public boolean visit(int block, Page page) {
            if (block == Pages.METAPAGE) {
                return false;
            }
            SpGistPage.check(block, page);
            boolean isRoot = SpGistPage.isRoot(block);
            boolean changed = cleaner.clean(block, page, _ -> findDead());
            if (page.maxOffset() == 0 && !isRoot && kinds.get(block) == Kind.IN_USE) {
                kinds.set(block, changed ? Kind.EMPTIED : Kind.EMPTY);
            }
            return changed;
        }
    }
}
