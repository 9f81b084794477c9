package io.coldvac.engine.index.hnsw;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.Figure;
import io.coldvac.engine.index.support.Figures;
import io.coldvac.engine.index.support.ItemTargets;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.ScanningReader;
import java.util.Map;

/** Checks an HNSW index's tuples, links and entry point, but not how near the linked elements are. */
public final class HnswReader extends ScanningReader {
    private final Distance distance;
    private final HnswMeta meta;
    private final ItemTargets targets;

    public HnswReader(IndexContext context, Distance distance) {
        super(context, HnswPage.MAX_TIDS);
        this.distance = distance;
        meta = HnswMeta.read(context.fork());
        targets = new ItemTargets(blocks);
        if (meta.entry() != HnswPage.NO_TID) {
            targets.add(meta.entry());
        }
    }

    @Override
    protected PageCheck newCheck(Worker worker) {
        return (block, page) -> {
            if (!HnswPage.PAGES.holdsItems(block, page, blocks)) {
                targets.setItemCount(block, 0);
                return;
            }
            worker.checkItemLayout(page);
            HnswPage.collect(page, worker.batch());
            for (int offset = 1; offset <= page.maxOffset(); offset++) {
                checkItem(block, page, offset, worker.figures());
            }
            targets.setItemCount(block, page.maxOffset());
            worker.figures().add(Figure.DATA_PAGES, 1);
            worker.figures().add(Figure.FREE_SPACE, page.gapBytes());
        };
    }

    private void checkItem(int block, Page page, int offset, Figures figures) {
        int at = HnswPage.element(page, offset);
        Pages.require(
                Tid.of(block, offset) != meta.entry() || (at != 0 && !HnswPage.isDeleted(page, at)),
                "the entry point is no element in use");
        if (at == 0) {
            addLinks(page, page.item(offset, 1));
            return;
        }
        long neighbourTid = HnswPage.neighbourTid(page, at);
        targets.add(neighbourTid);
        if (Tid.block(neighbourTid) == block) {
            HnswPage.neighbours(page, Tid.offset(neighbourTid), HnswPage.level(page, at), meta.m());
        }
        if (HnswPage.isDeleted(page, at)) {
            figures.add(Figure.PLACEHOLDERS, 1);
        } else {
            distance.read(page, at, meta.dimensions());
            figures.add(HnswPage.heapTids(page, at) > 0 ? Figure.LIVE_ITEMS : Figure.DEAD_ITEMS, 1);
        }
    }

    private void addLinks(Page page, int at) {
        for (int position = 0; position < HnswPage.linkCount(page, at); position++) {
            long target = HnswPage.link(page, at, position);
            if (Tid.offset(target) != 0) {
                targets.add(target);
            }
        }
    }

    @Override
    public void checkLinks(Faults faults) {
        targets.check(faults);
    }

    @Override
    protected Map<Figure, Number> figures(Figures sums) {
        return sums.select(
                Figure.DATA_PAGES,
                Figure.LIVE_ITEMS,
                Figure.DEAD_ITEMS,
                Figure.PLACEHOLDERS,
                Figure.HEAP_TIDS,
                Figure.FREE_SPACE);
    }
}
