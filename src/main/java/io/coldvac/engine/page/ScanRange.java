package io.coldvac.engine.page;

import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * Blocks of one fork to visit.
 *
 * @param start the first block, at the start of a run
 * @param end one past the last block
 * @param wanted which blocks to read; called from any thread
 * @param visitors makes the visitor of each worker that takes part; called from any thread
 * @param progress hears how many blocks each finished run spanned, wanted or not; called from any thread
 */
public record ScanRange(
        Fork fork, int start, int end, IntPredicate wanted, Supplier<PageVisitor> visitors, IntConsumer progress) {
    public ScanRange {
        if (start % ScanOptions.RUN_BLOCKS != 0 || start < 0 || end < start || end > fork.blocks()) {
            throw new IllegalArgumentException("blocks " + start + " to " + end + " of " + fork.blocks());
        }
    }

    public static ScanRange whole(Fork fork, Supplier<PageVisitor> visitors) {
        return new ScanRange(fork, 0, fork.blocks(), block -> true, visitors, blocks -> {});
    }

    public ScanRange withProgress(IntConsumer listener) {
        return new ScanRange(fork, start, end, wanted, visitors, listener);
    }
}
