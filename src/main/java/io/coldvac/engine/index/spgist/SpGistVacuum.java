package io.coldvac.engine.index.spgist;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexStats;
import io.coldvac.engine.index.IndexVacuum;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.Recycling;
import io.coldvac.engine.index.support.TupleCounts;
import io.coldvac.engine.index.support.VacuumVisitor;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import java.util.BitSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The vacuum of one SP-GiST index. It takes one byte of memory for each page. */
public final class SpGistVacuum implements IndexVacuum {
    private enum Kind {
        IN_USE,
        EMPTY,
        EMPTIED
    }

    private final Recycling recycling;
    private final PageKinds<Kind> kinds;
    private final TupleCounts tuples = new TupleCounts();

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
    public void beginRound() {
        tuples.beginRound();
    }

    @Override
    public PageVisitor visitor(DeadTids dead) {
        return new Visitor(dead);
    }

    @Override
    public void finishRound(Supplier<DeadTids> dead) {}

    @Override
    public long tuplesRemoved() {
        return tuples.removed();
    }

    @Override
    public IndexStats cleanup() {
        BitSet reusable = kinds.setOf(Kind.EMPTY, Kind.EMPTIED);
        return new IndexStats(
                tuples.removed(), tuples.remaining(), kinds.count(Kind.EMPTIED), reusable.cardinality(), reusable);
    }

    private final class Visitor extends VacuumVisitor {
        private final LeafChains chains = new LeafChains(batch);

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
            boolean changed = page.maxOffset() > 0 && vacuum(page, isRoot);
            if (page.maxOffset() == 0 && !isRoot && kinds.get(block) == Kind.IN_USE) {
                kinds.set(block, changed ? Kind.EMPTIED : Kind.EMPTY);
            }
            return changed;
        }

        private boolean vacuum(Page page, boolean isRoot) {
            boolean hasDead = false;
            if (SpGistPage.isLeaf(page)) {
                chains.collect(page, isRoot);
                hasDead = findDead() > 0;
            }
            if (hasDead && isRoot) {
                int[] offsets = IntStream.rangeClosed(1, batch.count())
                        .filter(offset -> batch.isDead(offset - 1))
                        .toArray();
                batch.compactor().deleteItems(page, offsets, offsets.length);
                return true;
            }
            if (hasDead) {
                chains.removeDead(page);
            }
            boolean hasStubs = SpGistPage.redirects(page) + SpGistPage.placeholders(page) > 0;
            boolean changed = (hasDead || hasStubs) && (retireStubs(page) || hasDead);
            if (changed) {
                batch.compactor().compact(page);
            }
            return changed;
        }

        /** Turns old redirects into placeholders, drops those at the end, and returns whether there were any. */
        private boolean retireStubs(Page page) {
            int last = page.maxOffset();
            int lastNeeded = 0;
            int redirects = 0;
            int placeholders = 0;
            boolean retired = false;
            for (int offset = 1; offset <= last; offset++) {
                int start = page.item(offset, SpGistPage.STUB_BYTES);
                int state = SpGistPage.state(page, start);
                if (state == SpGistPage.REDIRECT && recycling.allowsReuseOfShort(SpGistPage.redirectXid(page, start))) {
                    state = SpGistPage.PLACEHOLDER;
                    SpGistPage.replaceWithStub(page, offset, state);
                    retired = true;
                }
                redirects += state == SpGistPage.REDIRECT ? 1 : 0;
                placeholders += state == SpGistPage.PLACEHOLDER ? 1 : 0;
                lastNeeded = state == SpGistPage.PLACEHOLDER ? lastNeeded : offset;
            }
            placeholders -= last - lastNeeded;
            boolean recounted =
                    redirects != SpGistPage.redirects(page) || placeholders != SpGistPage.placeholders(page);
            page.setMaxOffset(lastNeeded);
            SpGistPage.setCounts(page, redirects, placeholders);
            return retired || recounted || lastNeeded < last;
        }
    }
}
