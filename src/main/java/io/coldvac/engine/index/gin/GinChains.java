package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.PageReader;
import java.util.function.Consumer;

/** Follows the right links of a GIN index, which also reach the right halves of incomplete splits. */
final class GinChains {
    private GinChains() {}

    static void forEachEntryLeaf(PageReader reader, Consumer<Page> action) {
        forEachLeaf(reader, GinPage.ROOT_BLOCK, false, action);
    }

    static void forEachDataLeaf(PageReader reader, int root, Consumer<Page> action) {
        forEachLeaf(reader, Pages.checkLink(root, reader.blocks(), "the link to a posting tree"), true, action);
    }

    private static void forEachLeaf(PageReader reader, int root, boolean postingTree, Consumer<Page> action) {
        GinPage.Type internal = postingTree ? GinPage.Type.DATA_INTERNAL : GinPage.Type.ENTRY_INTERNAL;
        GinPage.Type leaf = postingTree ? GinPage.Type.DATA_LEAF : GinPage.Type.ENTRY_LEAF;
        reader.namingDamage(() -> {
            boolean descending = true;
            for (int block = root, steps = 0; block != Pages.INVALID_BLOCK; steps++) {
                Pages.require(steps < reader.blocks(), "the links run in a circle");
                Page page = reader.read(block);
                GinPage.Type type = GinPage.typeOf(block, page, reader.blocks());
                descending &= type == internal;
                if (descending) {
                    int child = postingTree ? GinPage.children(page)[0] : IndexTuple.block(IndexTuple.header(page, 1));
                    block = Pages.checkLink(child, reader.blocks(), "a downlink");
                } else {
                    Pages.require(type == leaf, "a link leads to this page, which is not a leaf of its tree");
                    action.accept(page);
                    block = GinPage.right(page);
                }
            }
        });
    }

    static void forEachPendingPage(PageReader reader, GinMeta meta, Consumer<Page> action) {
        reader.namingDamage(() -> {
            int last = Pages.INVALID_BLOCK;
            for (int block = meta.head(), steps = 0; block != Pages.INVALID_BLOCK; steps++) {
                Page page = reader.read(block);
                Pages.require(
                        steps < reader.blocks() && GinPage.typeOf(block, page, reader.blocks()) == GinPage.Type.PENDING,
                        "the pending list goes on to this block, which is not a further page of it");
                action.accept(page);
                last = block;
                block = GinPage.right(page);
            }
            Pages.require(last == meta.tail(), "the pending list does not end at its tail");
        });
    }
}
