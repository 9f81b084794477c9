package io.coldvac.engine.index.hnsw;

import io.coldvac.engine.index.RewriteSource;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.support.PagewiseRewrite;
import io.coldvac.engine.index.support.TidRemap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import java.util.BitSet;

/** Rewrites an HNSW index page by page. An element that loses all its TIDs stays in the graph until a vacuum. */
public final class HnswRewrite {
    private HnswRewrite() {}

    public static RewriteStats run(RewriteSource source, NewFork target) {
        Fork fork = source.fork();
        HnswMeta.read(fork);
        TidRemap remap = new TidRemap(HnswPage.MAX_TIDS, source.tids());
        BitSet reusable = PagewiseRewrite.copy(fork, target, (block, page) -> {
            if (HnswPage.PAGES.holdsItems(block, page, fork.blocks())) {
                HnswPage.collect(page, remap.batch);
                remap.apply();
                HnswPage.putLive(page, remap.batch);
            }
            return false;
        });
        return remap.stats(target, reusable);
    }
}
