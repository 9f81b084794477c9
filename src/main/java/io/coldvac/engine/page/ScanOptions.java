package io.coldvac.engine.page;

import io.coldvac.engine.relation.Segments;

/**
 * How relations are read.
 *
 * @param chunkBlocks blocks that a worker claims at once, rounded up to whole runs; 0 picks from the size
 * @param ioConcurrency most reads in flight for one pass over a relation; 0 or 1 makes every read synchronous
 * @param ioCombineBlocks most adjacent blocks in one read; more than a run counts as a run
 * @param bufferBytes memory for pages that are being read, changed or written, for the whole job
 */
public record ScanOptions(int chunkBlocks, int ioConcurrency, int ioCombineBlocks, long bufferBytes) {
    public static final int RUN_BLOCKS = Segments.RUN_BLOCKS;

    public static final ScanOptions DEFAULT = new ScanOptions(0, 16, RUN_BLOCKS, 64L << 20);

    public ScanOptions {
        if (chunkBlocks < 0 || ioConcurrency < 0 || ioCombineBlocks < 1 || bufferBytes < 0) {
            throw new IllegalArgumentException("a scan option is out of range");
        }
    }
}
