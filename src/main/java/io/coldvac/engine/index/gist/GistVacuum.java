package io.coldvac.engine.index.gist;

import io.coldvac.engine.edit.PageCompactor;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexStats;
import io.coldvac.engine.index.support.CountingVacuum;
import io.coldvac.engine.index.support.Downlinks;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Recycling;
import io.coldvac.engine.index.support.TidBatch;
import io.coldvac.engine.index.support.VacuumVisitor;
import io.coldvac.engine.log.Batch;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The vacuum of one GiST index. It takes five bytes of memory for each page. */
public final class GistVacuum extends CountingVacuum {
    private enum Kind {
        IN_USE,
        /** A leaf that may be deleted and had no entries to begin with. */
        EMPTY,
        /** A leaf that may be deleted, and still holds its entries, all of them dead. */
        ALL_DEAD,
        /** Deleted, but a snapshot may be older than that. */
        WAITING,
        REUSABLE
    }

    private static final int LEAVES_PER_CHANGE = Batch.MAX_ATOMIC_PAGES - 1;

    private final IndexContext context;
    private final int blocks;
    private final Recycling recycling;
    private final PageKinds<Kind> kinds;
    private final Downlinks downlinks;
    private int newlyDeleted;

    public GistVacuum(IndexContext context) {
        GistPage.checkHasRoot(context.fork());
        this.context = context;
        blocks = context.fork().blocks();
        recycling = Recycling.of(context);
        kinds = new PageKinds<>(Kind.class, blocks);
        downlinks = new Downlinks(blocks);
    }

    /** Nothing but a scan tells whether deleted pages wait to be recycled. */
    @Override
    public boolean needsRoundWithoutDeadItems() {
        return true;
    }

    @Override
    public void beginRound() {
        super.beginRound();
        downlinks.clear();
    }

    @Override
    public PageVisitor visitor(DeadTids dead) {
        return new Visitor(dead);
    }

    @Override
    public void finishRound(Supplier<DeadTids> dead) {
        BitSet leaves = kinds.setOf(Kind.EMPTY, Kind.ALL_DEAD);
        IndexEditor.run(context, editor -> {
            PageCompactor compactor = new PageCompactor();
            for (int parent : downlinks.parentsOf(leaves)) {
                deleteChildren(editor, parent, leaves, compactor);
            }
            editor.editEach(kinds.blocksOf(Kind.ALL_DEAD), GistPage::removeAll);
        });
    }

    private void deleteChildren(IndexEditor editor, int parent, BitSet leaves, PageCompactor compactor) {
        int[] children = editor.read(parent, page -> Downlinks.children(page, 1));
        int[] positions = IntStream.range(0, children.length)
                .filter(i -> leaves.get(children[i]))
                .limit(children.length - 1L)
                .toArray();
        editor.prefetch(Arrays.stream(positions).map(i -> children[i]).toArray());
        for (int done = 0; done < positions.length; done += LEAVES_PER_CHANGE) {
            int[] offsets = new int[Math.min(LEAVES_PER_CHANGE, positions.length - done)];
            editor.begin(offsets.length + 1);
            for (int i = 0; i < offsets.length; i++) {
                int leaf = children[positions[done + i]];
                offsets[i] = positions[done + i] + 1 - done;
                GistPage.markDeleted(editor.edit(leaf), recycling.stamp());
                kinds.set(leaf, recycling.allowsReuseOfStamp() ? Kind.REUSABLE : Kind.WAITING);
            }
            editor.edit(parent, page -> compactor.deleteItems(page, offsets, offsets.length));
        }
        newlyDeleted += positions.length;
    }

    @Override
    public IndexStats cleanup() {
        BitSet reusable = kinds.setOf(Kind.REUSABLE);
        int deleted = kinds.count(Kind.WAITING) + reusable.cardinality();
        return new IndexStats(tuples.removed(), tuples.remaining(), newlyDeleted, deleted, reusable);
    }

    private final class Visitor extends VacuumVisitor {
        Visitor(DeadTids dead) {
            super(TidBatch.MAX_TUPLES, dead, tuples);
        }

        @Override
        public boolean visit(int block, Page page) {
            if (!GistPage.isInUse(block, page, blocks)) {
                kinds.set(block, recycling.allowsReuse(GistPage.deleteXid(page)) ? Kind.REUSABLE : Kind.WAITING);
                return false;
            }
            kinds.set(block, Kind.IN_USE);
            if (!GistPage.has(page, GistPage.LEAF)) {
                downlinks.addTuples(block, page, 1);
                return false;
            }
            batch.collectTuples(page);
            int dead = findDead();
            if (dead == batch.count() && block != GistPage.ROOT_BLOCK && !GistPage.has(page, GistPage.FOLLOW_RIGHT)) {
                kinds.set(block, dead == 0 ? Kind.EMPTY : Kind.ALL_DEAD);
                return false;
            }
            if (dead > 0) {
                batch.deleteDeadItems(page, 1);
                GistPage.markTuplesDeleted(page);
            }
            return dead > 0;
        }
    }
}
