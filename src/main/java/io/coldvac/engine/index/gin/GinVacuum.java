package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexStats;
import io.coldvac.engine.index.support.CountingVacuum;
import io.coldvac.engine.index.support.Downlinks;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.Recycling;
import io.coldvac.engine.index.support.VacuumVisitor;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import java.util.BitSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** The vacuum of one GIN index. It takes five bytes of memory for each page. */
public final class GinVacuum extends CountingVacuum {
    private final IndexContext context;
    private final int blocks;
    private final Recycling recycling;
    private final PageKinds<GinKind> kinds;
    private final Downlinks downlinks;
    private final LongAdder entries = new LongAdder();
    private GinMeta meta;
    private int newlyDeleted;

    public GinVacuum(IndexContext context) {
        this.context = context;
        blocks = context.fork().blocks();
        meta = GinMeta.read(context.fork());
        recycling = Recycling.of(context);
        kinds = new PageKinds<>(GinKind.class, blocks);
        downlinks = new Downlinks(blocks);
    }

    /** Only a vacuum brings the planner's statistics in the metapage up to date. */
    @Override
    public boolean needsRoundWithoutDeadItems() {
        return true;
    }

    @Override
    public void beginRound() {
        super.beginRound();
        downlinks.clear();
        entries.reset();
    }

    @Override
    public PageVisitor visitor(DeadTids dead) {
        return new Visitor(dead);
    }

    @Override
    public void finishRound(Supplier<DeadTids> dead) {
        if (kinds.count(GinKind.PENDING_WITH_DEAD) > 0) {
            IndexEditor.run(context, editor -> newlyDeleted += new PendingList(editor, kinds, dead.get()).filter(meta));
            meta = GinMeta.read(context.fork());
        }
        IndexEditor.run(
                context, editor -> newlyDeleted += new PostingTreePruning(editor, kinds, recycling).run(downlinks));
    }

    @Override
    public IndexStats cleanup() {
        int entryPages = kinds.count(GinKind.ENTRY);
        int dataPages = kinds.setOf(GinKind.DATA, GinKind.EMPTY, GinKind.ALL_DEAD, GinKind.WAITING)
                .cardinality();
        IndexEditor.updateMetapage(
                context, page -> GinMeta.setCounts(page, blocks, entryPages, dataPages, entries.sum()));
        BitSet reusable = kinds.setOf(GinKind.REUSABLE);
        // A row has many entries, so their number says nothing about the number of rows.
        return new IndexStats(
                tuples.removed(), -1, newlyDeleted, kinds.count(GinKind.WAITING) + reusable.cardinality(), reusable);
    }

    private final class Visitor extends VacuumVisitor {
        private final PostingLists lists = new PostingLists(batch);
        private final EntryLeaf entryLeaf = new EntryLeaf(lists);
        private final DataLeaf dataLeaf = new DataLeaf(lists);
        private boolean changed;

        Visitor(DeadTids dead) {
            super(PostingLists.MAX_TIDS, dead, tuples);
        }

        @Override
        public boolean visit(int block, Page page) {
            changed = false;
            GinKind kind = switch (GinPage.typeOf(block, page, blocks)) {
                case META -> GinKind.META;
                case NEW -> GinKind.REUSABLE;
                case DELETED -> recycling.allowsReuseOfShort(page.pruneXid()) ? GinKind.REUSABLE : GinKind.WAITING;
                case PENDING -> inspectPending(page);
                case ENTRY_INTERNAL -> GinKind.ENTRY;
                case ENTRY_LEAF -> vacuumEntries(page);
                case DATA_INTERNAL -> noteChildren(block, page);
                case DATA_LEAF -> vacuumData(page);
            };
            kinds.set(block, kind);
            return changed;
        }

        private GinKind inspectPending(Page page) {
            batch.collectTuples(page);
            return findDead() > 0 ? GinKind.PENDING_WITH_DEAD : GinKind.PENDING;
        }

        private GinKind vacuumEntries(Page page) {
            entryLeaf.collect(page);
            entries.add(page.maxOffset());
            changed = findDead() > 0;
            if (changed) {
                entryLeaf.removeDead(page);
            }
            return GinKind.ENTRY;
        }

        private GinKind noteChildren(int block, Page page) {
            downlinks.addAll(block, GinPage.children(page));
            return GinKind.DATA;
        }

        private GinKind vacuumData(Page page) {
            dataLeaf.collect(page);
            int dead = findDead();
            boolean mayBeDeleted =
                    GinPage.right(page) != Pages.INVALID_BLOCK && !GinPage.has(page, GinPage.INCOMPLETE_SPLIT);
            if (dead == batch.count() && mayBeDeleted) {
                return dead == 0 ? GinKind.EMPTY : GinKind.ALL_DEAD;
            }
            changed = dead > 0;
            if (changed && dead == batch.count()) {
                DataLeaf.removeAll(page);
            } else if (changed) {
                dataLeaf.removeDead(page);
            }
            return GinKind.DATA;
        }
    }
}
