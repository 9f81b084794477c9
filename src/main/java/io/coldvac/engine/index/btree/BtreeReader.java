package io.coldvac.engine.index.btree;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.Downlinks;
import io.coldvac.engine.index.support.Figure;
import io.coldvac.engine.index.support.Figures;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.ScanningReader;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Checks a B-tree's pages and links, but not the order of its keys. It takes 14 bytes of memory for each page. */
public final class BtreeReader extends ScanningReader {
    private enum Kind {
        DAMAGED,
        /** The metapage, or a new or deleted one. */
        UNLINKED,
        LIVE,
        /** Live, and its right sibling has no downlink yet. */
        SPLITTING,
        HALF_DEAD
    }

    private final BtreeMeta meta;
    private final PageKinds<Kind> kinds;
    private final Downlinks downlinks;
    private final byte[] levels;
    private final int[] lefts;
    private final int[] rights;
    private final Set<Integer> topParents = ConcurrentHashMap.newKeySet();

    public BtreeReader(IndexContext context) {
        super(context, BtreePage.MAX_TIDS);
        meta = BtreeMeta.read(context.fork());
        kinds = new PageKinds<>(Kind.class, blocks);
        downlinks = new Downlinks(blocks);
        levels = new byte[blocks];
        lefts = new int[blocks];
        rights = new int[blocks];
    }

    @Override
    protected PageCheck newCheck(Worker worker) {
        return (block, page) -> kinds.set(block, check(block, page, worker));
    }

    private Kind check(int block, Page page, Worker worker) {
        Figures figures = worker.figures();
        if (block == Pages.METAPAGE) {
            return Kind.UNLINKED;
        }
        if (!page.isNew()) {
            BtreePage.check(page, blocks);
        }
        if (page.isNew() || BtreePage.has(page, BtreePage.DELETED)) {
            figures.add(page.isNew() ? Figure.UNUSED_PAGES : Figure.DELETED_PAGES, 1);
            figures.add(Figure.FREE_SPACE, Page.BYTES);
            return Kind.UNLINKED;
        }
        worker.checkItemLayout(page);
        levels[block] = (byte) BtreePage.level(page);
        lefts[block] = BtreePage.left(page);
        rights[block] = BtreePage.right(page);
        if (BtreePage.has(page, BtreePage.HALF_DEAD)) {
            topParents.add(BtreePage.has(page, BtreePage.LEAF) ? BtreePage.topParent(block, page) : block);
            figures.add(Figure.EMPTY_PAGES, 1);
            figures.add(Figure.FREE_SPACE, Page.BYTES);
            return Kind.HALF_DEAD;
        }
        if (BtreePage.has(page, BtreePage.LEAF)) {
            BtreeLeaf.collect(page, worker.batch());
            worker.countItems(page, BtreePage.firstDataOffset(page));
            figures.add(Figure.LEAF_PAGES, 1);
            figures.add(Figure.LEAF_FRAGMENTATION, rights[block] != BtreePage.NONE && rights[block] < block ? 1 : 0);
        } else {
            downlinks.addTuples(block, page, BtreePage.firstDataOffset(page));
            figures.add(Figure.INTERNAL_PAGES, 1);
        }
        return BtreePage.has(page, BtreePage.INCOMPLETE_SPLIT) ? Kind.SPLITTING : Kind.LIVE;
    }

    @Override
    public void checkLinks(Faults faults) {
        checkRoot(meta.root(), meta.level(), "root", faults);
        checkRoot(meta.fastRoot(), meta.fastLevel(), "fast root", faults);
        for (int block = 1; block < blocks; block++) {
            int parent = downlinks.parentOf(block);
            if (parent != Downlinks.NO_PARENT && isLinked(parent) && !fits(block, levels[parent] - 1)) {
                faults.report(parent, "a downlink leads to block " + block + ", which is not in use one level lower");
            }
            if (isLinked(block)) {
                checkSibling(block, lefts[block], rights, "left", faults);
                checkSibling(block, rights[block], lefts, "right", faults);
                if (parent == Downlinks.NO_PARENT && sawEveryPage() && needsDownlink(block)) {
                    faults.report(block, "no downlink leads to this page");
                }
            }
        }
    }

    private void checkRoot(int root, int level, String name, Faults faults) {
        if (root != BtreePage.NONE && (!fits(root, level) || lefts[root] != BtreePage.NONE)) {
            faults.report(Pages.METAPAGE, "the " + name + ", block " + root + ", does not begin level " + level);
        }
    }

    private void checkSibling(int block, int sibling, int[] linksBack, String side, Faults faults) {
        if (sibling != BtreePage.NONE
                && kinds.get(sibling) != Kind.DAMAGED
                && (sibling == block || !fits(sibling, levels[block]) || linksBack[sibling] != block)) {
            faults.report(block, "the " + side + " sibling, block " + sibling + ", does not link back on this level");
        }
    }

    private boolean needsDownlink(int block) {
        return block != meta.root() && kinds.get(lefts[block]) != Kind.SPLITTING && !topParents.contains(block);
    }

    private boolean isLinked(int block) {
        return kinds.get(block) != Kind.DAMAGED && kinds.get(block) != Kind.UNLINKED;
    }

    private boolean fits(int block, int level) {
        return kinds.get(block) == Kind.DAMAGED || (isLinked(block) && levels[block] == level);
    }

    @Override
    protected Map<Figure, Number> figures(Figures sums) {
        Map<Figure, Number> figures = sums.selectWithItems(
                Figure.INTERNAL_PAGES, Figure.LEAF_PAGES, Figure.EMPTY_PAGES, Figure.DELETED_PAGES);
        figures.put(Figure.VERSION, (long) meta.version());
        figures.put(Figure.TREE_LEVEL, (long) meta.level());
        figures.put(Figure.ROOT_BLOCK_NO, (long) meta.root());
        long leaves = sums.get(Figure.LEAF_PAGES);
        if (leaves > 0) {
            long idlePages =
                    sums.get(Figure.EMPTY_PAGES) + sums.get(Figure.DELETED_PAGES) + sums.get(Figure.UNUSED_PAGES);
            long freeOnLeaves = sums.get(Figure.FREE_SPACE) - idlePages * Page.BYTES;
            long room = leaves * (BtreePage.SPECIAL - Page.HEADER_BYTES);
            figures.put(Figure.AVG_LEAF_DENSITY, Figures.percent(room - freeOnLeaves, room));
            figures.put(Figure.LEAF_FRAGMENTATION, Figures.percent(sums.get(Figure.LEAF_FRAGMENTATION), leaves));
        }
        return figures;
    }
}
