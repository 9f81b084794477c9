package io.coldvac.engine.index.brin;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.Figure;
import io.coldvac.engine.index.support.Figures;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.ItemTargets;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.ScanningReader;
import io.coldvac.engine.page.Fork;
import java.util.Map;

/**
 * Checks a BRIN index's pages, and that its range map leads to items. It takes six bytes of memory for each page.
 *
 * <pre>
 * special space: 6 page type
 * range map:     24 for each range, the TID of its summary in this index
 * </pre>
 */
public final class BrinReader extends ScanningReader {
    private static final int SPECIAL = BrinMeta.SPECIAL;
    private static final int REVMAP = 0xF092;
    private static final int REGULAR = 0xF093;
    private static final int RANGES_PER_PAGE = (SPECIAL - Page.HEADER_BYTES) / IndexTuple.TID_BYTES;

    private final BrinMeta meta;
    private final ItemTargets targets;

    public BrinReader(IndexContext context) {
        super(context, 0);
        meta = BrinMeta.read(context.fork());
        targets = new ItemTargets(blocks);
    }

    /** Whether any range of a heap of this length has no summary. It reads the range map alone. */
    public static boolean lacksSummary(Fork fork, int heapBlocks) {
        BrinMeta meta = BrinMeta.read(fork);
        int ranges = Math.ceilDiv(heapBlocks, Math.max(1, meta.pagesPerRange()));
        return summariesAmong(ranges, fork, meta) < ranges;
    }

    /** What the server's vacuum enters as reltuples: the summaries of all ranges but a last, partial one. */
    public static int countTuples(Fork fork, int heapBlocks) {
        BrinMeta meta = BrinMeta.read(fork);
        return summariesAmong(heapBlocks / Math.max(1, meta.pagesPerRange()), fork, meta);
    }

    private static int summariesAmong(int ranges, Fork fork, BrinMeta meta) {
        Page page = Page.allocate();
        int summaries = 0;
        for (int range = 0; range < Math.min(ranges, (long) meta.lastRevmapBlock() * RANGES_PER_PAGE); range++) {
            int slot = range % RANGES_PER_PAGE;
            if (slot == 0) {
                fork.read(1 + range / RANGES_PER_PAGE, page);
            }
            summaries += Tid.offset(page.tid(Page.HEADER_BYTES + slot * IndexTuple.TID_BYTES)) == 0 ? 0 : 1;
        }
        return summaries;
    }

    @Override
    protected PageCheck newCheck(Worker worker) {
        return (block, page) -> {
            if (block > meta.lastRevmapBlock()) {
                checkSummaries(page, worker);
                targets.setItemCount(block, page.maxOffset());
            } else if (block != Pages.METAPAGE) {
                checkRangeMap(page, worker.figures());
                targets.setItemCount(block, 0);
            }
        };
    }

    private static void checkSummaries(Page page, Worker worker) {
        if (!page.isNew()) {
            Pages.checkSpecial(page, SPECIAL, REGULAR, "BRIN");
            worker.checkItemLayout(page);
        }
        worker.figures().add(page.isNew() ? Figure.UNUSED_PAGES : Figure.DATA_PAGES, 1);
        worker.figures().add(Figure.FREE_SPACE, page.isNew() ? Page.BYTES : page.gapBytes());
    }

    private void checkRangeMap(Page page, Figures figures) {
        Pages.checkSpecial(page, SPECIAL, REVMAP, "BRIN");
        for (int at = Page.HEADER_BYTES; at + IndexTuple.TID_BYTES <= SPECIAL; at += IndexTuple.TID_BYTES) {
            long summary = page.tid(at);
            if (Tid.offset(summary) != 0) {
                targets.add(summary);
                figures.add(Figure.SUMMARIZED_RANGES, 1);
            }
        }
        figures.add(Figure.REVMAP_PAGES, 1);
    }

    @Override
    public void checkLinks(Faults faults) {
        targets.check(faults);
    }

    @Override
    protected Map<Figure, Number> figures(Figures sums) {
        Map<Figure, Number> figures = sums.select(
                Figure.DATA_PAGES,
                Figure.REVMAP_PAGES,
                Figure.UNUSED_PAGES,
                Figure.SUMMARIZED_RANGES,
                Figure.FREE_SPACE);
        figures.put(Figure.VERSION, (long) meta.version());
        figures.put(Figure.PAGES_PER_RANGE, (long) meta.pagesPerRange());
        return figures;
    }
}
