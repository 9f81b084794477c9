package io.coldvac.engine.index.btree;

import io.coldvac.engine.format.Bytes;
import io.coldvac.engine.format.CorruptPageException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexShape;
import io.coldvac.engine.index.RewriteSource;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.TidRemap;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.page.PageReader;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/**
 * Rewrites a B-tree from its leaves, left to right. The map keeps the order of TIDs, so the entries stay sorted. Going
 * by the right links passes over half-dead pages and takes in the right halves of incomplete splits. The old internal
 * pages are not needed, and the memory is a page for each level.
 */
public final class BtreeRewrite {
    private final BtreeMeta meta;
    private final PageReader reader;
    private final TidRemap remap;
    private final Pivots pivots;
    private final BtreeLevel leaves;
    private final LeafPacker packer;
    private final long[] words = new long[Page.WORDS];
    private final int[] linePointers = new int[Page.MAX_LINE_POINTERS];

    private BtreeRewrite(RewriteSource source, NewFork target) {
        meta = BtreeMeta.read(source.fork());
        reader = new PageReader(source.fork(), target.control());
        remap = new TidRemap(BtreePage.MAX_TIDS, source.tids());
        IndexShape shape = source.shape();
        pivots = new Pivots(meta, shape);
        leaves = BtreeLevel.leaves(target, shape.fillfactor(), pivots);
        packer = new LeafPacker(
                leaves,
                meta.allEqualImage() && shape.deduplicate(),
                shape.compressedColumns() == 0 ? null : new KeyCompressor(shape));
    }

    public static RewriteStats run(RewriteSource source, NewFork target) {
        target.reserve();
        BtreeRewrite rewrite = new BtreeRewrite(source, target);
        rewrite.reader.namingDamage(() -> target.put(Pages.METAPAGE, rewrite.build()));
        return rewrite.remap.stats(target, new BitSet());
    }

    /** Returns the new metapage. */
    private Page build() {
        boolean needsPartings = pivots.areLong();
        int previous = BtreePage.NONE;
        for (int block = firstLeaf(); block != BtreePage.NONE; ) {
            Page page = read(block, 0);
            // With this no page can be left out, and none can come twice.
            Pages.require(BtreePage.left(page) == previous, "the left link does not lead to the page before it");
            copyEntries(page);
            previous = block;
            block = BtreePage.right(page);
            if (needsPartings && block != BtreePage.NONE) {
                packer.part(pivots.partingAt(IndexTuple.header(page, BtreePage.HIGH_KEY)));
            }
        }
        packer.flush();
        BtreeLevel.Root root = leaves.finish();
        return meta.newPage(root.block(), root.level());
    }

    private int firstLeaf() {
        int block = meta.root();
        if (block == BtreePage.NONE) {
            return block;
        }
        for (int level = meta.level(); level > 0; level--) {
            Page page = read(block, level);
            int child = IndexTuple.block(IndexTuple.header(page, BtreePage.firstDataOffset(page)));
            block = Pages.checkLink(child, reader.blocks(), "a downlink");
        }
        // Half-dead leaves have no downlink, but may still begin the level.
        for (int steps = 0, left; (left = BtreePage.left(read(block, 0))) != BtreePage.NONE; block = left) {
            Pages.require(++steps < reader.blocks(), "the left links run in a circle");
        }
        return block;
    }

    private Page read(int block, int level) {
        Page page = reader.read(block);
        BtreePage.check(page, reader.blocks());
        if (BtreePage.has(page, BtreePage.DELETED) || BtreePage.level(page) != level) {
            throw new CorruptPageException("a link leads to this page, which is not in use on level " + level);
        }
        return page;
    }

    private void copyEntries(Page page) {
        BtreeLeaf.collect(page, remap.batch);
        if (remap.apply() == remap.batch.count()) {
            return;
        }
        int last = page.maxOffset();
        page.getWords(0, words, 0, Page.WORDS);
        MemorySegment.copy(page.bytes(), Bytes.I32, Page.HEADER_BYTES, linePointers, 0, last);
        packer.addAll(words, linePointers, BtreePage.firstDataOffset(page) - 1, last, remap.batch.tids());
    }
}
