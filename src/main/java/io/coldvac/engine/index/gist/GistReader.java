package io.coldvac.engine.index.gist;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.Downlinks;
import io.coldvac.engine.index.support.Figure;
import io.coldvac.engine.index.support.Figures;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.ScanningReader;
import io.coldvac.engine.index.support.TidBatch;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Checks a GiST index's pages and downlinks, but not its keys. It takes five bytes of memory for each page. */
public final class GistReader extends ScanningReader {
    private enum Kind {
        DAMAGED,
        UNUSED,
        IN_USE
    }

    private final PageKinds<Kind> kinds;
    private final Downlinks downlinks;
    private final Set<Integer> rightHalves = ConcurrentHashMap.newKeySet();

    public GistReader(IndexContext context) {
        super(context, TidBatch.MAX_TUPLES);
        GistPage.checkHasRoot(context.fork());
        kinds = new PageKinds<>(Kind.class, blocks);
        downlinks = new Downlinks(blocks);
    }

    @Override
    protected PageCheck newCheck(Worker worker) {
        return (block, page) -> kinds.set(block, check(block, page, worker));
    }

    private Kind check(int block, Page page, Worker worker) {
        if (!GistPage.isInUse(block, page, blocks)) {
            worker.figures().add(Figure.DELETED_PAGES, 1);
            worker.figures().add(Figure.FREE_SPACE, Page.BYTES);
            return Kind.UNUSED;
        }
        worker.checkItemLayout(page);
        if (GistPage.has(page, GistPage.LEAF)) {
            worker.batch().collectTuples(page);
            worker.countItems(page, 1);
            worker.figures().add(Figure.LEAF_PAGES, 1);
        } else {
            downlinks.addTuples(block, page, 1);
            worker.figures().add(Figure.INTERNAL_PAGES, 1);
        }
        if (GistPage.has(page, GistPage.FOLLOW_RIGHT)) {
            rightHalves.add(GistPage.right(page));
        }
        return Kind.IN_USE;
    }

    @Override
    public void checkLinks(Faults faults) {
        for (int block = GistPage.ROOT_BLOCK + 1; block < blocks; block++) {
            boolean linked = downlinks.parentOf(block) != Downlinks.NO_PARENT || rightHalves.contains(block);
            if (linked && kinds.get(block) == Kind.UNUSED) {
                faults.report(block, "a link leads to this page, which is not in use");
            } else if (!linked && kinds.get(block) == Kind.IN_USE && sawEveryPage()) {
                faults.report(block, "no downlink leads to this page");
            }
        }
    }

    @Override
    protected Map<Figure, Number> figures(Figures sums) {
        return sums.selectWithItems(Figure.INTERNAL_PAGES, Figure.LEAF_PAGES, Figure.DELETED_PAGES);
    }
}
