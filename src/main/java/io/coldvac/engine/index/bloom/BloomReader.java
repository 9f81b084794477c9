package io.coldvac.engine.index.bloom;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.Figure;
import io.coldvac.engine.index.support.Figures;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.ScanningReader;
import java.util.Map;

/** Checks the pages of a bloom index. */
public final class BloomReader extends ScanningReader {
    private final BloomLayout layout;

    public BloomReader(IndexContext context) {
        this(context, BloomLayout.read(context.fork()));
    }

    private BloomReader(IndexContext context, BloomLayout layout) {
        super(context, layout.capacity());
        this.layout = layout;
    }

    @Override
    protected PageCheck newCheck(Worker worker) {
        return (block, page) -> {
            if (block == Pages.METAPAGE) {
                return;
            }
            boolean inUse = BloomLayout.isInUse(page);
            if (inUse) {
                layout.collect(page, worker.batch());
            }
            worker.figures().add(inUse ? Figure.DATA_PAGES : Figure.DELETED_PAGES, 1);
            worker.figures().add(Figure.FREE_SPACE, inUse ? page.gapBytes() : Page.BYTES);
        };
    }

    /** No page links to another, and the metapage's list is only a hint. */
    @Override
    public void checkLinks(Faults faults) {}

    @Override
    protected Map<Figure, Number> figures(Figures sums) {
        return sums.select(Figure.DATA_PAGES, Figure.DELETED_PAGES, Figure.HEAP_TIDS, Figure.FREE_SPACE);
    }
}
