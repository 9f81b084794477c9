package io.coldvac.engine.shrink.rewrite;

import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.maps.MapTarget;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.relation.RelationFile;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.function.IntFunction;

/** A map that replaces the old one whole. The intent repeats that after a crash. The directory is the caller's to sync. */
record NewMap(Site site, RelationFile relation, ForkType type, long lsn) implements MapTarget {
    @Override
    public void write(int minBlocks, Writer writer) {
        IntFunction<Path> segmentPath = segment -> relation.segmentPath(type, segment);
        site.deleteSegments(segmentPath);
        if (minBlocks == 0) {
            return;
        }
        Page page = Page.allocate();
        try (NewFork fork = NewFork.writing(site.destination(segmentPath, relation.path(), lsn), site.control())) {
            for (int block = 0; block < minBlocks; block++) {
                byte[] contents = new byte[Page.BYTES - Page.HEADER_BYTES];
                writer.fill(block, contents);
                page.initialize(0);
                page.bytes().asSlice(Page.HEADER_BYTES).copyFrom(MemorySegment.ofArray(contents));
                fork.put(fork.reserve(), page);
            }
            fork.finish();
        }
    }
}
