package io.coldvac.engine.index.hash;

import io.coldvac.engine.index.IndexReader;
import io.coldvac.engine.page.EditPass;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Which buckets of a hash index the structural pass has to change. */
final class SqueezePlan {
    private SqueezePlan() {}

    /** The buckets, in parts. Every chain is checked here, so no two of them share a page. */
    static List<int[]> parts(HashMeta meta, HashChains chains, boolean[] unfiltered, IndexReader.Faults faults) {
        List<int[]> parts = new ArrayList<>();
        IntStream.Builder part = IntStream.builder();
        int pages = 0;
        chains.rewind();
        for (int bucket = 0; bucket <= meta.maxBucket(); bucket++) {
            int[] chain = chains.follow(meta.bucketBlock(bucket), faults);
            if (chains.hasCopies(chain)
                    || chains.pagesNeeded(chain) < chain.length
                    || unfiltered[chain[chain.length - 1]]) {
                part.add(bucket);
                pages += chain.length;
            }
            if (pages >= EditPass.PART_PAGES || (pages > 0 && bucket == meta.maxBucket())) {
                parts.add(part.build().toArray());
                part = IntStream.builder();
                pages = 0;
            }
        }
        return parts;
    }
}
