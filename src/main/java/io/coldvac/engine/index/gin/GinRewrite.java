package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.RewriteSource;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidRemap;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.page.PageReader;
import io.coldvac.engine.tid.TidMap;
import java.util.BitSet;

/**
 * Rewrites a GIN index from the leaves of its entry tree, left to right. Each entry's TIDs are encoded anew, in the
 * entry if they fit and else in a posting tree, wherever they were before: rows that no longer share a page take more
 * bytes. An entry without TIDs is dropped. The memory is a page for each level.
 */
public final class GinRewrite {
    private final NewFork target;
    private final GinMeta meta;
    private final PageReader entryPages;
    private final PageReader dataPages;
    private final TidRemap inline;
    private final TidRemap inTrees;
    private final EntryLeaf entryLeaf;
    private final DataLeaf dataLeaf;
    private final EntryTreeWriter entries;
    private final PendingMerge merge;

    private GinRewrite(RewriteSource source, NewFork target) {
        this.target = target;
        meta = GinMeta.read(source.fork());
        entryPages = new PageReader(source.fork(), target.control());
        dataPages = new PageReader(source.fork(), target.control());
        inline = new TidRemap(PostingLists.MAX_TIDS, source.tids());
        inTrees = new TidRemap(PostingLists.MAX_TIDS, source.tids());
        entryLeaf = new EntryLeaf(new PostingLists(inline.batch));
        dataLeaf = new DataLeaf(new PostingLists(inTrees.batch));
        entries = new EntryTreeWriter(target);
        merge = new PendingMerge(entryPages, meta, source.tids(), new SortKeys(source.shape()));
    }

    public static RewriteStats run(RewriteSource source, NewFork target) {
        return new GinRewrite(source, target).rewrite(source.tids());
    }

    private RewriteStats rewrite(TidMap map) {
        while (target.blocks() <= GinPage.ROOT_BLOCK) {
            target.reserve();
        }
        GinChains.forEachEntryLeaf(entryPages, this::copyEntries);
        merge.addRemainingKeys(entries);
        entries.finish();
        int dataPageCount = entries.dataPages();
        int entryPageCount = target.blocks() - GinPage.ROOT_BLOCK - dataPageCount;

        PendingListWriter pending = new PendingListWriter(target, map, merge);
        GinChains.forEachPendingPage(entryPages, meta, pending::copy);

        Page metapage = entryPages.read(Pages.METAPAGE);
        pending.finish(meta, metapage);
        GinMeta.setCounts(metapage, target.blocks(), entryPageCount, dataPageCount, entries.count());
        target.put(Pages.METAPAGE, metapage);
        return new RewriteStats(
                target.blocks(), -1, inline.removed() + inTrees.removed() + pending.removed(), new BitSet());
    }

    private void copyEntries(Page page) {
        entryLeaf.collect(page);
        inline.apply();
        for (int offset = 1, last = page.maxOffset(), first = 0; offset <= last; offset++) {
            int start = LinePointer.offset(page.linePointer(offset));
            long header = page.i64(start);
            int count = EntryLeaf.inlineCount(header);
            merge.addKeysBefore(page, start, entries);
            entries.beginEntry(merge.tidsFor(page, start));
            if (EntryLeaf.hasTree(header)) {
                GinChains.forEachDataLeaf(dataPages, IndexTuple.block(header), this::copyTids);
            } else {
                entries.addTids(inline.batch.tids(), first, first + count);
            }
            entries.endEntry(page, start);
            first += count;
        }
    }

    private void copyTids(Page page) {
        dataLeaf.collect(page);
        inTrees.apply();
        entries.addTids(inTrees.batch.tids(), 0, inTrees.batch.count());
    }
}
