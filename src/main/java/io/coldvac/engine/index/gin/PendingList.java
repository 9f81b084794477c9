package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidBatch;
import io.coldvac.engine.tid.DeadTids;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Filters the pending list, whose pages hold one plain tuple for each key of each row. It goes from head to tail, so
 * a row that spans pages loses its first part first: a scan fails on a row whose end is missing, but not its start.
 */
final class PendingList {
    /** A page, the one before it, and the metapage. */
    private static final int PAGES_CHANGED = 3;

    private final IndexEditor editor;
    private final PageKinds<GinKind> kinds;
    private final DeadTids dead;
    private final TidBatch batch = new TidBatch(TidBatch.MAX_TUPLES);
    private int deleted;

    PendingList(IndexEditor editor, PageKinds<GinKind> kinds, DeadTids dead) {
        this.editor = editor;
        this.kinds = kinds;
        this.dead = dead;
    }

    /** Returns the number of pages deleted. */
    int filter(GinMeta meta) {
        BitSet unlinked = kinds.setOf(GinKind.PENDING, GinKind.PENDING_WITH_DEAD);
        editor.prefetch(unlinked.stream().toArray());
        int[] list = follow(meta, unlinked);
        editor.prefetch(list);
        int previous = Pages.INVALID_BLOCK;
        for (int block : list) {
            if (kinds.get(block) == GinKind.PENDING || filterPage(block, previous)) {
                previous = block;
            }
        }
        // A crash can leave pages that were written for the list but never linked into it.
        editor.editEach(unlinked.stream().toArray(), GinPage::markDeletedFromList);
        unlinked.stream().forEach(this::noteDeleted);
        return deleted;
    }

    /** The list's blocks in order. They are taken out of {@code candidates}, which also stops a circle. */
    private int[] follow(GinMeta meta, BitSet candidates) {
        IntStream.Builder list = IntStream.builder();
        int last = Pages.INVALID_BLOCK;
        for (int block = meta.head(); block != Pages.INVALID_BLOCK; block = GinPage.right(editor.read(block))) {
            if (block < 0 || !candidates.get(block)) {
                throw editor.corrupt(
                        last == Pages.INVALID_BLOCK ? Pages.METAPAGE : last,
                        "the pending list goes on to a block that is not a further page of it");
            }
            candidates.clear(block);
            list.add(block);
            last = block;
        }
        if (last != meta.tail()) {
            throw editor.corrupt(Pages.METAPAGE, "the pending list does not end at its tail");
        }
        return list.build().toArray();
    }

    /** Returns whether the page stays. */
    private boolean filterPage(int block, int previous) {
        editor.begin(PAGES_CHANGED);
        Page page = editor.edit(block);
        Page meta = editor.edit(Pages.METAPAGE);
        int rowsBefore = GinPage.count(page);
        int next = GinPage.right(page);
        editor.edit(block, this::removeDead);
        boolean stays = page.maxOffset() > 0;
        if (stays) {
            kinds.set(block, GinKind.PENDING);
        } else {
            unlink(block, previous, next);
        }
        if (next == Pages.INVALID_BLOCK) {
            int tail = stays ? block : previous;
            GinMeta.setTail(
                    meta,
                    tail,
                    tail == Pages.INVALID_BLOCK ? 0 : editor.read(tail).gapBytes());
        }
        GinMeta.subtractPending(meta, stays ? 0 : 1, rowsBefore - GinPage.count(page));
        return stays;
    }

    private void removeDead(Page page) {
        batch.collectTuples(page);
        batch.lookup(dead);
        batch.deleteDeadItems(page, 1);
        recount(page, batch);
    }

    /** Sets the number of rows that end on the page. The batch is overwritten. */
    static void recount(Page page, TidBatch batch) {
        batch.collectTuples(page);
        GinPage.setCount(page, GinPage.has(page, GinPage.FULL_ROW) ? rows(batch) : 0);
    }

    /** A row's tuples lie together. */
    private static int rows(TidBatch batch) {
        long[] tids = batch.tids();
        int rows = 0;
        for (int i = 0; i < batch.count(); i++) {
            rows += i == 0 || tids[i] != tids[i - 1] ? 1 : 0;
        }
        return rows;
    }

    private void unlink(int block, int previous, int next) {
        if (previous == Pages.INVALID_BLOCK) {
            GinMeta.setHead(editor.edit(Pages.METAPAGE), next);
        } else if (GinPage.has(editor.read(previous), GinPage.FULL_ROW)) {
            GinPage.setRight(editor.edit(previous), next);
        } else {
            throw editor.corrupt(previous, "the last row of this page does not go on in the next one");
        }
        GinPage.markDeletedFromList(editor.edit(block));
        noteDeleted(block);
    }

    private void noteDeleted(int block) {
        kinds.set(block, GinKind.REUSABLE);
        deleted++;
    }
}
