package io.coldvac.engine.shrink.plan;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.index.IndexMethod;
import io.coldvac.engine.index.IndexRewrite;
import io.coldvac.engine.index.IndexShape;
import io.coldvac.engine.index.RewriteSource;
import io.coldvac.engine.index.RewriteStats;
import io.coldvac.engine.index.methods.IndexMethods;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.relation.RelationFile;
import io.coldvac.engine.tid.TidMap;
import java.util.Optional;
import java.util.function.IntConsumer;

/** What it takes to rewrite one index, with no look at the catalogs. */
public record IndexPlan(RelationFile file, String handler, IndexShape shape) {
    public static Optional<IndexRewrite> rewriteOf(String handler) {
        return IndexMethods.byHandler(handler).map(IndexMethod::rewrite);
    }

    public RewriteStats rewrite(Fork old, RowMap map, NewFork target, IntConsumer progress) {
        IndexRewrite rewrite = rewriteOf(handler)
                .orElseThrow(() -> new ColdvacException(
                        ErrorCode.UNSUPPORTED_FORMAT,
                        "This coldvac cannot rewrite " + file.name() + ". Use the release that began the job."));
        RewriteStats stats = rewrite.run(new RewriteSource(old, shape, new Counting(map, progress)), target);
        target.finish();
        progress.accept(old.blocks());
        return stats;
    }

    /** A rewrite asks about once for each page, which is all that shows of its progress. */
    private static final class Counting implements TidMap {
        private static final int CALLS_PER_REPORT = 64;

        private final RowMap map;
        private final IntConsumer progress;
        private int calls;

        Counting(RowMap map, IntConsumer progress) {
            this.map = map;
            this.progress = progress;
        }

        @Override
        public void map(long[] tids, int count) {
            map.map(tids, count);
            if (++calls % CALLS_PER_REPORT == 0) {
                progress.accept(CALLS_PER_REPORT);
            }
        }
    }
}
