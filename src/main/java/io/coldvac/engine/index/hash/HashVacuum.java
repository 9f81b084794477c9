package io.coldvac.engine.index.hash;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexStats;
import io.coldvac.engine.index.support.CountingVacuum;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.VacuumVisitor;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The vacuum of one hash index. It takes eight bytes of memory for each page. */
public final class HashVacuum extends CountingVacuum {
    private final IndexContext context;
    private final int blocks;
    private final HashMeta meta;
    private final HashChains chains;
    private final boolean[] unfiltered;
    private final AtomicInteger freed = new AtomicInteger();

    public HashVacuum(IndexContext context) {
        this.context = context;
        blocks = context.fork().blocks();
        meta = HashMeta.read(context.fork());
        context.fork().expectScatteredReads();
        chains = new HashChains(blocks);
        unfiltered = new boolean[blocks];
    }

    @Override
    public boolean needsRoundWithoutDeadItems() {
        return false;
    }

    @Override
    public PageVisitor visitor(DeadTids dead) {
        return new Visitor(dead);
    }

    @Override
    public void finishRound(Supplier<DeadTids> dead) {
        List<int[]> parts = SqueezePlan.parts(meta, chains, unfiltered, (block, what) -> {
            throw context.fork().corrupt(block, what);
        });
        IndexEditor.runInParts(context, parts.size(), (editor, part) -> {
            BucketSqueeze squeeze = new BucketSqueeze(editor, meta, chains, unfiltered, dead.get());
            squeeze.squeeze(parts.get(part));
            freed.addAndGet(squeeze.pagesFreed());
            tuples.add(0, -squeeze.copiesRemoved());
        });
        int[] unreached =
                IntStream.range(0, blocks).filter(block -> unfiltered[block]).toArray();
        if (unreached.length > 0) {
            IndexEditor.run(
                    context,
                    editor -> new BucketSqueeze(editor, meta, chains, unfiltered, dead.get()).filter(unreached));
        }
    }

    /** Free overflow pages are kept in the index's own bitmaps, not in a free space map. */
    @Override
    public IndexStats cleanup() {
        IndexEditor.updateMetapage(context, page -> HashMeta.setTuples(page, tuples.remaining()));
        long free = chains.kinds().setOf(HashChains.Kind.UNUSED).stream()
                .filter(block -> meta.bitOf(block) >= 0)
                .count();
        return new IndexStats(tuples.removed(), tuples.remaining(), freed.get(), (int) free, null);
    }

    private final class Visitor extends VacuumVisitor {
        Visitor(DeadTids dead) {
            super(HashPage.CAPACITY, dead, tuples);
        }

        @Override
        public boolean visit(int block, Page page) {
            int type = HashPage.typeOf(block, page, blocks);
            if (!HashPage.holdsTuples(type)) {
                chains.note(block, page, type, 0);
                return false;
            }
            HashPage.collect(page, batch);
            int dead = findDead();
            int kept = batch.count() - dead;
            chains.note(block, page, type, kept);
            if (dead == 0) {
                return false;
            }
            if (type == HashPage.OVERFLOW && (kept == 0 || HashPage.next(page) == Pages.INVALID_BLOCK)) {
                unfiltered[block] = true;
                return false;
            }
            HashPage.removeDead(page, batch);
            return true;
        }
    }
}
