package io.coldvac.engine.index.hash;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.RewriteSource;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.PagewiseRewrite;
import io.coldvac.engine.index.support.TidRemap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import java.util.BitSet;

/** Rewrites a hash index page by page. Its entries are ordered by hash code alone, and its chains stay as they are. */
public final class HashRewrite {
    private HashRewrite() {}

    public static RewriteStats run(RewriteSource source, NewFork target) {
        Fork fork = source.fork();
        HashMeta.read(fork);
        TidRemap remap = new TidRemap(HashPage.CAPACITY, source.tids());
        BitSet reusable = PagewiseRewrite.copy(fork, target, (block, page) -> {
            if (HashPage.holdsTuples(HashPage.typeOf(block, page, fork.blocks()))) {
                HashPage.collect(page, remap.batch);
                remap.applyToTuples(page);
                HashPage.clear(page, HashPage.HAS_DEAD_TUPLES);
            }
            return false;
        });
        Page metapage = Pages.readMetapage(fork, page -> page);
        HashMeta.setTuples(metapage, remap.remaining());
        target.put(Pages.METAPAGE, metapage);
        return remap.stats(target, reusable);
    }
}
