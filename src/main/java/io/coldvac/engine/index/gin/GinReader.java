package io.coldvac.engine.index.gin;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.IndexContext;
import io.coldvac.engine.index.support.Downlinks;
import io.coldvac.engine.index.support.Figure;
import io.coldvac.engine.index.support.Figures;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.ScanningReader;
import io.coldvac.engine.page.Fork;
import java.util.BitSet;
import java.util.Map;

/** Checks a GIN index's pages and links, but not the order of its keys. It takes nine bytes for each page. */
public final class GinReader extends ScanningReader {
    private enum Kind {
        DAMAGED,
        /** The metapage, or a new or deleted one. */
        UNLINKED,
        PENDING,
        ENTRY_INTERNAL,
        ENTRY_LEAF,
        DATA_INTERNAL,
        DATA_LEAF
    }

    private final GinMeta meta;
    private final PageKinds<Kind> kinds;
    private final Downlinks downlinks;
    private final int[] rights;
    /** A crash can leave list pages that were never linked. Nothing reads their TIDs, and nothing removes them. */
    private final BitSet pendingList = new BitSet();

    public GinReader(IndexContext context) {
        super(context, PostingLists.MAX_TIDS);
        meta = GinMeta.read(context.fork());
        kinds = new PageKinds<>(Kind.class, blocks);
        downlinks = new Downlinks(blocks);
        rights = new int[blocks];
        findPendingList(context.fork());
    }

    private void findPendingList(Fork fork) {
        Page page = Page.allocate();
        int block = meta.head();
        while (block > 0 && block < blocks && !pendingList.get(block)) {
            pendingList.set(block);
            try {
                fork.read(block, page);
            } catch (ColdvacException e) {
                // The scan comes to this page too, and reports it.
                return;
            }
            block = GinPage.has(page, GinPage.LIST) ? GinPage.right(page) : Pages.INVALID_BLOCK;
        }
    }

    @Override
    protected PageCheck newCheck(Worker worker) {
        PostingLists lists = new PostingLists(worker.batch());
        EntryLeaf entryLeaf = new EntryLeaf(lists);
        DataLeaf dataLeaf = new DataLeaf(lists);
        return (block, page) -> {
            Kind kind = switch (GinPage.typeOf(block, page, blocks)) {
                case META -> Kind.UNLINKED;
                case NEW, DELETED -> count(Kind.UNLINKED, Figure.DELETED_PAGES, worker);
                case PENDING -> checkPending(block, page, worker);
                case ENTRY_INTERNAL -> {
                    worker.checkItemLayout(page);
                    downlinks.addTuples(block, page, 1);
                    yield count(Kind.ENTRY_INTERNAL, Figure.ENTRY_PAGES, worker);
                }
                case ENTRY_LEAF -> {
                    worker.checkItemLayout(page);
                    entryLeaf.collect(page);
                    downlinks.addAll(block, EntryLeaf.postingTrees(page));
                    worker.figures().add(Figure.ENTRIES, page.maxOffset());
                    yield count(Kind.ENTRY_LEAF, Figure.ENTRY_PAGES, worker);
                }
                case DATA_INTERNAL -> {
                    downlinks.addAll(block, GinPage.children(page));
                    yield count(Kind.DATA_INTERNAL, Figure.DATA_PAGES, worker);
                }
                case DATA_LEAF -> {
                    dataLeaf.collect(page);
                    yield count(Kind.DATA_LEAF, Figure.DATA_PAGES, worker);
                }
            };
            rights[block] = GinPage.right(page);
            kinds.set(block, kind);
        };
    }

    private static Kind count(Kind kind, Figure figure, Worker worker) {
        worker.figures().add(figure, 1);
        return kind;
    }

    private Kind checkPending(int block, Page page, Worker worker) {
        if (!pendingList.get(block)) {
            return Kind.UNLINKED;
        }
        Pages.checkLink(GinPage.right(page), Pages.INVALID_BLOCK, blocks, "the right link");
        Pages.require(page.maxOffset() > 0, "a page of the pending list is empty");
        worker.checkItemLayout(page);
        worker.batch().collectTuples(page);
        return Kind.PENDING;
    }

    @Override
    public void checkLinks(Faults faults) {
        for (int block = GinPage.ROOT_BLOCK; block < blocks; block++) {
            Kind kind = kinds.get(block);
            int parent = downlinks.parentOf(block);
            if (kind != Kind.DAMAGED && parent != Downlinks.NO_PARENT && !mayBeChild(kind, kinds.get(parent))) {
                faults.report(parent, "a downlink leads to block " + block + ", which is not part of the same tree");
            }
            int right = rights[block];
            if (kind != Kind.DAMAGED && kind != Kind.UNLINKED && right != Pages.INVALID_BLOCK) {
                if (right == block || (kinds.get(right) != kind && kinds.get(right) != Kind.DAMAGED)) {
                    faults.report(block, "the right link leads to block " + right + ", which is not a sibling");
                }
            }
        }
        if (sawEveryPage() && !pendingListFitsMetapage()) {
            faults.report(Pages.METAPAGE, "the pending list does not have the length or the tail that is recorded");
        }
    }

    private static boolean mayBeChild(Kind child, Kind parent) {
        return switch (parent) {
            case ENTRY_INTERNAL -> child == Kind.ENTRY_INTERNAL || child == Kind.ENTRY_LEAF;
            case ENTRY_LEAF, DATA_INTERNAL -> child == Kind.DATA_INTERNAL || child == Kind.DATA_LEAF;
            case DAMAGED, UNLINKED, PENDING, DATA_LEAF -> true;
        };
    }

    private boolean pendingListFitsMetapage() {
        int tail = meta.tail();
        boolean ends = tail == Pages.INVALID_BLOCK
                ? pendingList.isEmpty()
                : pendingList.get(tail) && rights[tail] == Pages.INVALID_BLOCK;
        return ends
                && pendingList.equals(kinds.setOf(Kind.PENDING))
                && pendingList.cardinality() == meta.pendingPages();
    }

    @Override
    protected Map<Figure, Number> figures(Figures sums) {
        Map<Figure, Number> figures = sums.select(
                Figure.ENTRY_PAGES, Figure.DATA_PAGES, Figure.DELETED_PAGES, Figure.ENTRIES, Figure.HEAP_TIDS);
        figures.put(Figure.VERSION, (long) meta.version());
        figures.put(Figure.PENDING_PAGES, (long) meta.pendingPages());
        figures.put(Figure.PENDING_TUPLES, meta.pendingRows());
        return figures;
    }
}
