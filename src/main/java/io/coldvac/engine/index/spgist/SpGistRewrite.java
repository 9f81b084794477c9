package io.coldvac.engine.index.spgist;

import io.coldvac.engine.index.RewriteSource;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.PagewiseRewrite;
import io.coldvac.engine.index.support.TidRemap;
import io.coldvac.engine.page.NewFork;
import java.util.BitSet;

/** Rewrites an SP-GiST index page by page. No scan can be on its way to a redirect in a new file, so all of them go. */
public final class SpGistRewrite {
    private SpGistRewrite() {}

    public static RewriteStats run(RewriteSource source, NewFork target) {
        SpGistPage.checkMetapage(source.fork());
        TidRemap remap = new TidRemap(SpGistPage.MAX_ITEMS, source.tids());
        PageCleaner cleaner = new PageCleaner(remap.batch, _ -> true);
        BitSet reusable = PagewiseRewrite.copy(source.fork(), target, (block, page) -> {
            if (block == Pages.METAPAGE) {
                return false;
            }
            SpGistPage.check(block, page);
            cleaner.clean(block, page, chains -> {
                int dead = remap.apply();
                chains.storeLive(page);
                return dead;
            });
            return page.maxOffset() == 0 && !SpGistPage.isRoot(block);
        });
        return remap.stats(target, reusable);
    }
}
