package io.coldvac.engine.inspect;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.index.PackedIndex;
import io.coldvac.engine.page.PageVisitor;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongPredicate;

/** Shows each page that an index's reader has passed to its {@link PackedIndex}, and counts the entries that stay. */
final class IndexTally {
    private final PackedIndex packed;
    private final LongAdder entries = new LongAdder();
    private final LongAdder keptEntries = new LongAdder();

    IndexTally(PackedIndex packed) {
        this.packed = packed;
    }

    double keptShare() {
        return (double) keptEntries.sum() / Math.max(1, entries.sum());
    }

    PageVisitor visitor(IndexReader reader, LongPredicate kept) {
        return new PageVisitor() {
            private long[] tids = {};
            private int count;
            private final PageVisitor reading = reader.visitor((_, found, foundCount) -> {
                tids = found;
                count = foundCount;
            });

            @Override
            public boolean visit(int block, Page page) {
                count = 0;
                reading.visit(block, page);
                packed.count(block, page, tids, count, kept);
                entries.add(count);
                keptEntries.add(Arrays.stream(tids, 0, count).filter(kept).count());
                return false;
            }

            @Override
            public void finish() {
                reading.finish();
            }
        };
    }
}
