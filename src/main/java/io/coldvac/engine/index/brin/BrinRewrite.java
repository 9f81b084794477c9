package io.coldvac.engine.index.brin;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.RewriteSource;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.page.NewFork;
import java.util.BitSet;

/**
 * Rewrites a BRIN index. Its summaries describe blocks whose rows have moved, so only the metapage is left, as after a
 * crash of an unlogged table. A scan then reads every range, until the server summarises them again.
 */
public final class BrinRewrite {
    private BrinRewrite() {}

    public static RewriteStats run(RewriteSource source, NewFork target) {
        BrinMeta.read(source.fork());
        Page metapage = Pages.readMetapage(source.fork(), page -> page);
        BrinMeta.dropRangeMap(metapage);
        target.put(target.reserve(), metapage);
        return new RewriteStats(target.blocks(), 0, 0, new BitSet());
    }
}
