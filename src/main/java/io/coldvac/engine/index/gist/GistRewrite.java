package io.coldvac.engine.index.gist;

import io.coldvac.engine.index.RewriteSource;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.support.PagewiseRewrite;
import io.coldvac.engine.index.support.TidBatch;
import io.coldvac.engine.index.support.TidRemap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import java.util.BitSet;

/** Rewrites a GiST index page by page. A leaf that loses all its entries stays in the tree until the next vacuum. */
public final class GistRewrite {
    private GistRewrite() {}

    public static RewriteStats run(RewriteSource source, NewFork target) {
        Fork fork = source.fork();
        GistPage.checkHasRoot(fork);
        TidRemap remap = new TidRemap(TidBatch.MAX_TUPLES, source.tids());
        BitSet reusable = PagewiseRewrite.copy(fork, target, (block, page) -> {
            if (!GistPage.isInUse(block, page, fork.blocks())) {
                // The server tests a deleted page's XID itself before it reuses the page.
                return true;
            }
            GistPage.forgetSplit(page);
            if (GistPage.has(page, GistPage.LEAF)) {
                remap.batch.collectTuples(page);
                if (remap.applyToTuples(page) > 0) {
                    GistPage.markTuplesDeleted(page);
                }
            }
            return false;
        });
        return remap.stats(target, reusable);
    }
}
