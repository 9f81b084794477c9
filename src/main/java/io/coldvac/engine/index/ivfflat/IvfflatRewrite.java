package io.coldvac.engine.index.ivfflat;

import io.coldvac.engine.index.RewriteSource;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.support.PagewiseRewrite;
import io.coldvac.engine.index.support.TidBatch;
import io.coldvac.engine.index.support.TidRemap;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Rewrites an IVFFlat index page by page. Inserts then look for room from the start of each list. */
public final class IvfflatRewrite {
    private IvfflatRewrite() {}

    public static RewriteStats run(RewriteSource source, NewFork target) {
        Fork fork = source.fork();
        IvfflatLists lists = IvfflatLists.read(fork);
        Map<Integer, List<IvfflatLists.Head>> heads =
                lists.heads().stream().collect(Collectors.groupingBy(IvfflatLists.Head::block));
        TidRemap remap = new TidRemap(TidBatch.MAX_TUPLES, source.tids());
        BitSet reusable = PagewiseRewrite.copy(fork, target, (block, page) -> {
            if (lists.holdsEntries(block, page, fork.blocks())) {
                remap.batch.collectTuples(page);
                remap.applyToTuples(page);
            }
            heads.getOrDefault(block, List.of()).forEach(head -> head.setInsertPage(page, head.firstPage()));
            return false;
        });
        return remap.stats(target, reusable);
    }
}
