package io.coldvac.engine.index.btree;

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
import io.coldvac.engine.page.EditPass;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The vacuum of one B-tree. It takes five bytes of memory for each page. */
public final class BtreeVacuum extends CountingVacuum {
    /** As in the server, recycling alone is worth a scan once a twentieth of the index waits for it. */
    private static final int WAITING_SHARE = 20;

    private final IndexContext context;
    private final int blocks;
    private final BtreeMeta meta;
    private final Recycling recycling;
    private final PageKinds<BtreeKind> kinds;
    private final Downlinks downlinks;
    private final AtomicInteger newlyDeleted = new AtomicInteger();

    public BtreeVacuum(IndexContext context) {
        this.context = context;
        blocks = context.fork().blocks();
        meta = BtreeMeta.read(context.fork());
        recycling = Recycling.of(context);
        kinds = new PageKinds<>(BtreeKind.class, blocks);
        downlinks = new Downlinks(blocks);
    }

    @Override
    public boolean needsRoundWithoutDeadItems() {
        return meta.version() < BtreeMeta.FIRST_VERSION_WITH_CLEANUP_FIELDS
                || meta.waitingPages() > blocks / WAITING_SHARE;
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
        if (kinds.count(BtreeKind.HALF_DEAD) > 0) {
            IndexEditor.run(context, editor -> delete(editor, PageDeletion::finishHalfDead));
        }
        BitSet leaves = kinds.setOf(BtreeKind.EMPTY, BtreeKind.ALL_DEAD);
        if (!leaves.isEmpty()) {
            dropInnerLeaves(leaves);
            IndexEditor.run(context, editor -> delete(editor, PageDeletion::dropTheRest));
        }
    }

    private void dropInnerLeaves(BitSet leaves) {
        int[] parents = downlinks.parentsOf(leaves);
        int each = (int) Math.max(1, (long) parents.length * EditPass.PART_PAGES / leaves.cardinality());
        IndexEditor.runInParts(context, Math.ceilDiv(parents.length, each), (editor, part) -> {
            int[] own = Arrays.copyOfRange(parents, part * each, Math.min(parents.length, (part + 1) * each));
            delete(editor, deletion -> deletion.dropInnerLeaves(own, leaves));
        });
    }

    private void delete(IndexEditor editor, Consumer<PageDeletion> step) {
        PageDeletion deletion = new PageDeletion(editor, kinds, downlinks, recycling);
        step.accept(deletion);
        newlyDeleted.addAndGet(deletion.pagesDeleted());
    }

    @Override
    public IndexStats cleanup() {
        int waiting = kinds.count(BtreeKind.WAITING);
        if (waiting != meta.waitingPages() || meta.version() < BtreeMeta.FIRST_VERSION_WITH_CLEANUP_FIELDS) {
            IndexEditor.updateMetapage(context, page -> BtreeMeta.setWaitingPages(page, waiting));
        }
        BitSet reusable = kinds.setOf(BtreeKind.REUSABLE, BtreeKind.NEW);
        return new IndexStats(
                tuples.removed(), tuples.remaining(), newlyDeleted.get(), waiting + reusable.cardinality(), reusable);
    }

    private final class Visitor extends VacuumVisitor {
        Visitor(DeadTids dead) {
            super(BtreePage.MAX_TIDS, dead, tuples);
        }

        @Override
        public boolean visit(int block, Page page) {
            if (block == Pages.METAPAGE) {
                return false;
            }
            BtreeKind kind = classify(page);
            kinds.set(block, kind);
            if (kind != BtreeKind.IN_USE) {
                return false;
            }
            if (BtreePage.has(page, BtreePage.LEAF)) {
                return vacuumLeaf(block, page);
            }
            // Releases before 9.4 left half-dead internal pages, which have no children.
            if (!BtreePage.has(page, BtreePage.HALF_DEAD)) {
                downlinks.addTuples(block, page, BtreePage.firstDataOffset(page));
            }
            return false;
        }

        private BtreeKind classify(Page page) {
            if (page.isNew()) {
                return BtreeKind.NEW;
            }
            BtreePage.check(page, blocks);
            if (BtreePage.has(page, BtreePage.DELETED)) {
                return recycling.allowsReuse(BtreePage.safeXid(page)) ? BtreeKind.REUSABLE : BtreeKind.WAITING;
            }
            return BtreePage.isHalfDeadLeaf(page) ? BtreeKind.HALF_DEAD : BtreeKind.IN_USE;
        }

        private boolean vacuumLeaf(int block, Page page) {
            BtreeLeaf.collect(page, batch);
            int dead = findDead();
            if (dead == batch.count() && BtreePage.mayBeDeleted(page)) {
                kinds.set(block, dead == 0 ? BtreeKind.EMPTY : BtreeKind.ALL_DEAD);
                return false;
            }
            if (dead > 0) {
                BtreeLeaf.removeDead(page, batch);
            }
            return dead > 0;
        }
    }
}
