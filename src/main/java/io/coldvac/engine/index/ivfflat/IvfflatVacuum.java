package io.coldvac.engine.index.ivfflat;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexStats;
import io.coldvac.engine.index.support.CountingVacuum;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.TidBatch;
import io.coldvac.engine.index.support.VacuumVisitor;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import java.util.Map;
import java.util.function.Supplier;

/** The vacuum of one IVFFlat index. Pages stay in their chains, and inserts are sent back to the first with new room. */
public final class IvfflatVacuum extends CountingVacuum {
    private final IndexContext context;
    private final IvfflatLists lists;
    private final IvfflatChains chains;

    public IvfflatVacuum(IndexContext context) {
        this.context = context;
        lists = IvfflatLists.read(context.fork());
        chains = new IvfflatChains(lists, context.fork().blocks());
    }

    @Override
    public boolean needsRoundWithoutDeadItems() {
        return false;
    }

    @Override
    public PageVisitor visitor(DeadTids dead) {
        return new VacuumVisitor(TidBatch.MAX_TUPLES, dead, tuples) {
            @Override
            public boolean visit(int block, Page page) {
                if (!lists.holdsEntries(block, page, context.fork().blocks())) {
                    return false;
                }
                batch.collectTuples(page);
                boolean loses = findDead() > 0;
                if (loses) {
                    batch.deleteDeadItems(page, 1);
                }
                chains.note(block, page, loses);
                return loses;
            }
        };
    }

    @Override
    public void finishRound(Supplier<DeadTids> dead) {
        Map<IvfflatLists.Head, Integer> moved = chains.newInsertPages((block, what) -> {
            throw context.fork().corrupt(block, what);
        });
        IndexEditor.run(context, editor -> {
            for (IvfflatLists.Head head : lists.heads()) {
                Integer target = moved.get(head);
                if (target != null) {
                    editor.begin(1);
                    editor.edit(head.block(), page -> head.setInsertPage(page, target));
                }
            }
        });
    }

    @Override
    public IndexStats cleanup() {
        return new IndexStats(tuples.removed(), tuples.remaining(), 0, 0, null);
    }
}
