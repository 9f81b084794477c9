package io.coldvac.engine.index.hash;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.Figure;
import io.coldvac.engine.index.support.Figures;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.ScanningReader;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Checks a hash index's pages, chains and bitmaps, and that each entry is in its bucket. It takes 16 bytes a page. */
public final class HashReader extends ScanningReader {
    private final HashMeta meta;
    private final HashChains chains;
    private final int[] previous;
    private final int[] buckets;
    private final boolean[] hasStrangers;
    private final LongAdder gapBytes = new LongAdder();
    private final Map<Integer, BitSet> bitmaps = new ConcurrentHashMap<>();

    public HashReader(IndexContext context) {
        super(context, HashPage.CAPACITY);
        meta = HashMeta.read(context.fork());
        chains = new HashChains(blocks);
        previous = new int[blocks];
        buckets = new int[blocks];
        hasStrangers = new boolean[blocks];
    }

    @Override
    protected PageCheck newCheck(Worker worker) {
        return (block, page) -> {
            int type = HashPage.typeOf(block, page, blocks);
            if (HashPage.holdsTuples(type)) {
                checkEntries(block, page, worker);
                worker.figures().add(type == HashPage.BUCKET ? Figure.BUCKET_PAGES : Figure.OVERFLOW_PAGES, 1);
            } else if (type == HashPage.BITMAP) {
                MemorySegment bits = page.bytes().asSlice(Page.HEADER_BYTES, meta.bitmapBytes());
                bitmaps.put(block, BitSet.valueOf(bits.toArray(ValueLayout.JAVA_BYTE)));
                worker.figures().add(Figure.BITMAP_PAGES, 1);
            } else if (type == HashPage.UNUSED) {
                worker.figures().add(Figure.UNUSED_PAGES, 1);
                worker.figures().add(Figure.FREE_SPACE, Page.BYTES);
            }
            chains.note(block, page, type, 0);
        };
    }

    private void checkEntries(int block, Page page, Worker worker) {
        HashPage.collect(page, worker.batch());
        worker.checkItemLayout(page);
        previous[block] = HashPage.previous(page);
        buckets[block] = HashPage.bucket(page);
        int lastCode = 0;
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            int code = HashPage.hashKey(page, offset);
            Pages.require(Integer.compareUnsigned(lastCode, code) <= 0, "the entries are out of order");
            hasStrangers[block] |= meta.bucketOf(code) != buckets[block];
            lastCode = code;
        }
        worker.countItems(page, 1);
        gapBytes.add(page.gapBytes());
    }

    @Override
    public void checkLinks(Faults faults) {
        BitSet unreached = chains.kinds().setOf(HashChains.Kind.OVERFLOW);
        chains.rewind();
        for (int bucket = 0; bucket <= meta.maxBucket(); bucket++) {
            int[] chain = chains.follow(meta.bucketBlock(bucket), faults);
            for (int i = 0; i < chain.length; i++) {
                int block = chain[i];
                unreached.clear(block);
                if (buckets[block] != bucket || (i > 0 && previous[block] != chain[i - 1])) {
                    faults.report(block, "the page does not link back into the chain of bucket " + bucket);
                } else if (hasStrangers[block] && chains.kinds().get(chain[0]) == HashChains.Kind.BUCKET) {
                    faults.report(block, "an entry does not belong in bucket " + bucket);
                } else if (i > 0 && sawEveryPage() && !isMarkedInUse(block)) {
                    faults.report(block, "an overflow page is in use but not marked so in a bitmap");
                }
            }
        }
        if (sawEveryPage()) {
            unreached.stream().forEach(block -> faults.report(block, "no bucket leads to this overflow page"));
        }
    }

    private boolean isMarkedInUse(int block) {
        int bit = meta.bitOf(block);
        BitSet bitmap = bit < 0 ? null : bitmaps.get(meta.bitmapBlock(bit));
        return bitmap != null && bitmap.get(meta.bitInPage(bit));
    }

    @Override
    protected Map<Figure, Number> figures(Figures sums) {
        Map<Figure, Number> figures = sums.selectWithItems(
                Figure.BUCKET_PAGES, Figure.OVERFLOW_PAGES, Figure.BITMAP_PAGES, Figure.UNUSED_PAGES);
        figures.put(Figure.VERSION, (long) HashMeta.VERSION_NUMBER);
        figures.put(Figure.LIVE_ITEMS, sums.get(Figure.TUPLE_COUNT));
        figures.put(Figure.DEAD_ITEMS, sums.get(Figure.DEAD_TUPLE_COUNT));
        long free = gapBytes.sum() + sums.get(Figure.UNUSED_PAGES) * meta.usableBytes();
        long room = (blocks - 1 - sums.get(Figure.BITMAP_PAGES)) * meta.usableBytes();
        figures.put(Figure.FREE_PERCENT, Figures.percent(free, room));
        return figures;
    }
}
