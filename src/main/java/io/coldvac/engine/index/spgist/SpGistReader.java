package io.coldvac.engine.index.spgist;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.Figure;
import io.coldvac.engine.index.support.Figures;
import io.coldvac.engine.index.support.ItemTargets;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.ScanningReader;
import java.util.Map;

/** Checks an SP-GiST index's pages and chains, and that its nodes lead to items. It takes six bytes for each page. */
public final class SpGistReader extends ScanningReader {
    private final ItemTargets targets;

    public SpGistReader(IndexContext context) {
        super(context, SpGistPage.MAX_ITEMS);
        SpGistPage.checkMetapage(context.fork());
        targets = new ItemTargets(blocks);
    }

    @Override
    protected PageCheck newCheck(Worker worker) {
        LeafChains chains = new LeafChains(worker.batch());
        return (block, page) -> {
            if (block == Pages.METAPAGE) {
                return;
            }
            SpGistPage.check(block, page);
            Figures figures = worker.figures();
            if (page.maxOffset() == 0) {
                figures.add(Figure.EMPTY_PAGES, 1);
            } else {
                worker.checkItemLayout(page);
                if (SpGistPage.isLeaf(page)) {
                    chains.collect(page, SpGistPage.isRoot(block));
                }
                checkItems(page, figures);
                figures.add(SpGistPage.isLeaf(page) ? Figure.LEAF_PAGES : Figure.INTERNAL_PAGES, 1);
            }
            figures.add(Figure.FREE_SPACE, page.isNew() ? Page.BYTES : page.gapBytes());
            targets.setItemCount(block, lastItemInUse(page));
        };
    }

    /** No node may lead to a placeholder, and those at the end go with the next vacuum. */
    private static int lastItemInUse(Page page) {
        int offset = page.maxOffset();
        while (offset > 0
                && SpGistPage.state(page, page.item(offset, SpGistPage.STUB_BYTES)) == SpGistPage.PLACEHOLDER) {
            offset--;
        }
        return offset;
    }

    private void checkItems(Page page, Figures figures) {
        int[] states = new int[SpGistPage.PLACEHOLDER + 1];
        for (int offset = 1, last = page.maxOffset(); offset <= last; offset++) {
            int state = SpGistPage.state(page, page.item(offset, SpGistPage.STUB_BYTES));
            states[state]++;
            if (state == SpGistPage.LIVE && !SpGistPage.isLeaf(page)) {
                SpGistPage.forEachDownlink(page, offset, targets::add);
            }
        }
        Pages.require(
                states[SpGistPage.REDIRECT] == SpGistPage.redirects(page)
                        && states[SpGistPage.PLACEHOLDER] == SpGistPage.placeholders(page),
                "the page has other numbers of redirects and placeholders than it records");
        figures.add(Figure.REDIRECTS, states[SpGistPage.REDIRECT]);
        figures.add(Figure.PLACEHOLDERS, states[SpGistPage.PLACEHOLDER]);
        figures.add(Figure.DEAD_ITEMS, states[SpGistPage.DEAD]);
    }

    @Override
    public void checkLinks(Faults faults) {
        targets.check(faults);
    }

    @Override
    protected Map<Figure, Number> figures(Figures sums) {
        return sums.select(
                Figure.INTERNAL_PAGES,
                Figure.LEAF_PAGES,
                Figure.EMPTY_PAGES,
                Figure.DEAD_ITEMS,
                Figure.PLACEHOLDERS,
                Figure.REDIRECTS,
                Figure.HEAP_TIDS,
                Figure.FREE_SPACE);
    }
}
