package io.coldvac.engine.index.ivfflat;

import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.Figure;
import io.coldvac.engine.index.support.Figures;
import io.coldvac.engine.index.support.ScanningReader;
import io.coldvac.engine.index.support.TidBatch;
import java.util.Map;

/** Checks the pages and chains of an IVFFlat index, but not whether a vector is in its nearest list. */
public final class IvfflatReader extends ScanningReader {
    private final IvfflatLists lists;
    private final IvfflatChains chains;

    public IvfflatReader(IndexContext context) {
        super(context, TidBatch.MAX_TUPLES);
        lists = IvfflatLists.read(context.fork());
        chains = new IvfflatChains(lists, blocks);
    }

    @Override
    protected PageCheck newCheck(Worker worker) {
        return (block, page) -> {
            if (lists.holdsEntries(block, page, blocks)) {
                worker.checkItemLayout(page);
                worker.batch().collectTuples(page);
                worker.countItems(page, 1);
                worker.figures().add(Figure.DATA_PAGES, 1);
                chains.note(block, page, false);
            }
        };
    }

    @Override
    public void checkLinks(Faults faults) {
        if (sawEveryPage()) {
            chains.newInsertPages(faults);
        }
    }

    @Override
    protected Map<Figure, Number> figures(Figures sums) {
        return sums.selectWithItems(Figure.DATA_PAGES);
    }
}
