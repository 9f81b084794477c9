package io.coldvac.engine.index.hnsw;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.IndexStats;
import io.coldvac.engine.index.support.CountingVacuum;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.VacuumVisitor;
import io.coldvac.engine.page.PageVisitor;
import io.coldvac.engine.tid.DeadTids;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The vacuum of one HNSW index. It takes about 30 bytes for each element and 30 for each page. Values and lists are kept
 * within the context's memory, and read again where they do not fit.
 */
public final class HnswVacuum extends CountingVacuum {
    private final IndexContext context;
    private final Distance distance;
    private final HnswMeta meta;
    private final byte[] @Nullable [] states;

    public HnswVacuum(IndexContext context, Distance distance) {
        this.context = context;
        this.distance = distance;
        meta = HnswMeta.read(context.fork());
        states = new byte[context.fork().blocks()][];
        context.fork().expectScatteredReads();
    }

    /** A job that was stopped may have left dead elements. */
    @Override
    public boolean needsRoundWithoutDeadItems() {
        return true;
    }

    @Override
    public PageVisitor visitor(DeadTids dead) {
        return new VacuumVisitor(HnswPage.MAX_TIDS, dead, tuples) {
            @Override
            public boolean visit(int block, Page page) {
                if (!HnswPage.PAGES.holdsItems(block, page, states.length)) {
                    return false;
                }
                HnswPage.collect(page, batch);
                boolean loses = findDead() > 0;
                if (loses) {
                    HnswPage.putLive(page, batch);
                }
                states[block] = Items.statesOf(page);
                return loses;
            }
        };
    }

    @Override
    public void finishRound(Supplier<DeadTids> dead) {}

    @Override
    public IndexStats cleanup() {
        Items items = new Items(states);
        Arrays.fill(states, null);
        if (items.all().anyMatch(items::isDead)) {
            int oldEntry = items.elementAt(meta.entry());
            int highest = items.highest();
            if (highest == Items.NONE) {
                IndexEditor.updateMetapage(context, page -> HnswMeta.setEntry(page, HnswPage.NO_TID, -1));
            } else {
                int entry = oldEntry != Items.NONE && items.isLiveOn(oldEntry, 0) ? oldEntry : highest;
                repair(items, items.level(highest), entry);
                IndexEditor.updateMetapage(
                        context, page -> HnswMeta.setEntry(page, items.tid(entry), items.level(entry)));
            }
            deleteDead(items);
        }
        return new IndexStats(tuples.removed(), tuples.remaining(), 0, 0, null);
    }

    private void repair(Items items, int topLayer, int entry) {
        long offerBytes =
                Math.min(context.workMemBytes() / 4, Runtime.getRuntime().maxMemory() / 16);
        try (Graph graph = new Graph(context, meta, items, distance, context.workMemBytes() - offerBytes)) {
            graph.preload();
            for (int layer = topLayer; layer >= 0; layer--) {
                new LayerRepair(graph, layer, entry).run(offerBytes);
            }
            new Reachability(graph, entry).restore();
            graph.write();
        }
    }

    private void deleteDead(Items items) {
        int firstFree = items.all()
                .filter(item -> items.isDead(item) || items.isDeleted(item))
                .findFirst()
                .orElseThrow();
        IndexEditor.run(context, editor -> {
            BitSet blocks = new BitSet();
            items.all().filter(items::isDead).forEach(item -> blocks.set(Tid.block(items.tid(item))));
            editor.prefetch(blocks.stream().toArray());
            // Inserts only look for room from here on, so the change that frees the first element includes this.
            editor.begin(3);
            editor.edit(Pages.METAPAGE, page -> HnswMeta.setInsertPage(page, Tid.block(items.tid(firstFree))));
            items.all().filter(items::isDead).forEach(item -> delete(editor, items.tid(item)));
        });
    }

    /** The server takes an element and its neighbour tuple as a pair, so they change together. */
    private void delete(IndexEditor editor, long tid) {
        editor.begin(2);
        editor.edit(Tid.block(tid), page -> {
            int at = HnswPage.element(page, Tid.offset(tid));
            long neighbourTid = HnswPage.neighbourTid(page, at);
            int level = HnswPage.level(page, at);
            int version = HnswPage.deleteElement(page, at);
            editor.edit(
                    Pages.checkLink(Tid.block(neighbourTid), states.length, "an element"),
                    other -> HnswPage.deleteNeighbours(
                            other, HnswPage.neighbours(other, Tid.offset(neighbourTid), level, meta.m()), version));
        });
    }
}
