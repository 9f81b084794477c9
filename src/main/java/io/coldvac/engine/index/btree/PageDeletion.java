package io.coldvac.engine.index.btree;

import io.coldvac.engine.edit.PageCompactor;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Downlinks;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.IndexTuple;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Pages;
import io.coldvac.engine.index.support.Recycling;
import io.coldvac.engine.log.Batch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Deletes the empty leaves of a B-tree, and the internal pages that have nothing else under them.
 *
 * <p>A branch is an empty leaf with the chain of only children above it. The pass works upwards, a level at a time.
 * Each parent drops the branches under it but its last child. If that is a branch too and nothing else is left, the
 * parent joins the branch, which the next level then tries to drop. This deletes all that the rules allow.
 */
final class PageDeletion {
    /** Besides branches and their siblings, a change holds the parent and the metapage. */
    private static final int OTHER_PAGES = 2;

    private final IndexEditor editor;
    private final PageKinds<BtreeKind> kinds;
    private final Downlinks downlinks;
    private final Recycling recycling;
    private final PageCompactor compactor = new PageCompactor();
    private int deleted;

    PageDeletion(IndexEditor editor, PageKinds<BtreeKind> kinds, Downlinks downlinks, Recycling recycling) {
        this.editor = editor;
        this.kinds = kinds;
        this.downlinks = downlinks;
        this.recycling = recycling;
    }

    int pagesDeleted() {
        return deleted;
    }

    void finishHalfDead() {
        for (int leaf : kinds.blocksOf(BtreeKind.HALF_DEAD)) {
            finishHalfDead(leaf);
        }
    }

    /**
     * Drops those of the leaves that have a child of the same parent on either side. That touches no page but the
     * parents and their children, so other parents can be done at the same time.
     */
    void dropInnerLeaves(int[] parents, BitSet leaves) {
        for (int parent : parents) {
            int[] children = childrenOf(parent, leaves, 1);
            IntPredicate inner =
                    child -> leaves.get(child) && downlinks.parentOf(BtreePage.left(editor.read(child))) == parent;
            dropChildren(parent, children, inner, 1);
        }
    }

    void dropTheRest() {
        BitSet tops = kinds.setOf(BtreeKind.EMPTY, BtreeKind.ALL_DEAD);
        for (int height = 1; !tops.isEmpty() && maxBranches(height) > 0; height++) {
            tops = dropBranches(tops, height);
        }
        editor.editEach(kinds.blocksOf(BtreeKind.ALL_DEAD), page -> BtreeLeaf.removeAll(page, compactor));
    }

    /** How many neighbouring branches fit one atomic change, with a sibling at each end of each level. */
    private static int maxBranches(int height) {
        return (Batch.MAX_ATOMIC_PAGES - OTHER_PAGES) / height - 2;
    }

    private static int pagesChanged(int branches, int height) {
        return (branches + 2) * height + OTHER_PAGES;
    }

    /** Returns the tops of the branches that have grown by one page. */
    private BitSet dropBranches(BitSet tops, int height) {
        BitSet grown = new BitSet();
        for (int parent : downlinks.parentsOf(tops)) {
            int[] children = childrenOf(parent, tops, height);
            boolean mayBeDeleted = BtreePage.mayBeDeleted(editor.read(parent));
            int left = children.length - dropChildren(parent, children, tops::get, height);
            if (left == 1 && tops.get(children[children.length - 1]) && mayBeDeleted) {
                grown.set(parent);
            }
        }
        return grown;
    }

    /** Also announces those that dropping {@code tops} will need. */
    private int[] childrenOf(int parent, BitSet tops, int height) {
        if (BtreePage.level(editor.read(parent)) != height) {
            throw editor.corrupt(parent, "a downlink leads to a page that is not one level lower");
        }
        int[] children = editor.read(parent, BtreePage::children);
        editor.prefetch(Downlinks.withNeighbours(children, tops).toArray());
        return children;
    }

    /** Returns how many children were dropped. */
    private int dropChildren(int parent, int[] children, IntPredicate tops, int height) {
        int dropped = 0;
        List<int[]> run = new ArrayList<>();
        for (int i = 0; i < children.length; i++) {
            boolean goes = i + 1 < children.length && tops.test(children[i]);
            int[] branch = goes ? branchUnder(children[i], height) : new int[0];
            goes = goes && canPassKeysTo(branch, children[i + 1]);
            if (!run.isEmpty() && (!goes || run.size() == maxBranches(height) || !adjoins(run.getLast(), branch))) {
                dropRun(parent, i - run.size() - dropped, run, children[i]);
                dropped += run.size();
                run.clear();
            }
            if (goes) {
                run.add(branch);
            }
        }
        return dropped;
    }

    /** The blocks of a branch, by level. */
    private int[] branchUnder(int top, int height) {
        int[] branch = new int[height];
        branch[height - 1] = top;
        for (int level = height - 1; level > 0; level--) {
            int[] children = editor.read(branch[level], BtreePage::children);
            if (children.length != 1 || BtreePage.level(editor.read(branch[level])) != level) {
                throw editor.corrupt(branch[level], "a page that is being deleted does not lead to just one leaf");
            }
            branch[level - 1] = children[0];
        }
        return branch;
    }

    /** A page that lies between two children has no downlink, and would be handed keys that no search finds. */
    private boolean canPassKeysTo(int[] branch, int nextChild) {
        return rightOf(branch[branch.length - 1]) == nextChild && kinds.get(rightOf(branch[0])) != BtreeKind.HALF_DEAD;
    }

    private boolean adjoins(int[] branch, int[] next) {
        for (int level = 0; level < branch.length; level++) {
            if (rightOf(branch[level]) != next[level]) {
                return false;
            }
        }
        return true;
    }

    private int rightOf(int block) {
        return BtreePage.right(editor.read(block));
    }

    /** The first branch's pivot stays and leads to {@code heir}; the pivots after it go, the heir's own included. */
    private void dropRun(int parent, int position, List<int[]> run, int heir) {
        editor.begin(pagesChanged(run.size(), run.getFirst().length));
        editor.edit(parent, page -> {
            int first = BtreePage.firstDataOffset(page) + position;
            page.putBlockId(page.item(first, IndexTuple.HEADER_BYTES), heir);
            int[] pivots = IntStream.rangeClosed(first + 1, first + run.size()).toArray();
            compactor.deleteItems(page, pivots, pivots.length);
        });
        unlink(run);
    }

    /** The downlink to the branch is gone already. What is left of the branch is still linked to its siblings. */
    private void finishHalfDead(int leaf) {
        int top = editor.read(leaf, page -> BtreePage.topParent(leaf, page));
        int height = 1;
        for (int block = leaf; block != top; height++) {
            block = downlinks.parentOf(block);
            if (block == Downlinks.NO_PARENT || height == BtreePage.MAX_LEVEL) {
                throw editor.corrupt(leaf, "a half-dead leaf names a top parent that is not above it");
            }
        }
        if (downlinks.parentOf(top) != Downlinks.NO_PARENT) {
            throw editor.corrupt(leaf, "a downlink still leads to a half-dead leaf");
        }
        if (maxBranches(height) > 0) {
            int[] branch = branchUnder(top, height);
            editor.begin(pagesChanged(1, height));
            unlink(List.of(branch));
        }
    }

    /** From the top down, since the fast root can only sink one level at a time. */
    private void unlink(List<int[]> run) {
        for (int level = run.getFirst().length - 1; level >= 0; level--) {
            int left = BtreePage.left(editor.read(run.getFirst()[level]));
            int previous = left;
            int next = run.getFirst()[level];
            if (left != BtreePage.NONE && BtreePage.right(sibling(left, level)) != next) {
                throw brokenLink(left, next);
            }
            for (int[] branch : run) {
                int block = branch[level];
                Page page = sibling(block, level);
                if (BtreePage.left(page) != previous || BtreePage.right(page) == BtreePage.NONE) {
                    throw brokenLink(previous, block);
                }
                previous = block;
                next = BtreePage.right(page);
                BtreePage.markDeleted(page, recycling.stamp());
                kinds.set(block, recycling.allowsReuseOfStamp() ? BtreeKind.REUSABLE : BtreeKind.WAITING);
                deleted++;
            }
            if (BtreePage.left(sibling(next, level)) != previous || next == left) {
                throw brokenLink(previous, next);
            }
            join(left, next, level);
        }
    }

    private void join(int left, int right, int level) {
        Page rightPage = editor.edit(right);
        BtreePage.setLeft(rightPage, left);
        if (left != BtreePage.NONE) {
            BtreePage.setRight(editor.edit(left), right);
        } else if (BtreePage.right(rightPage) == BtreePage.NONE
                && BtreeMeta.fastLevel(editor.read(Pages.METAPAGE)) <= level + 1) {
            BtreeMeta.setFastRoot(editor.edit(Pages.METAPAGE), right, level);
        }
    }

    /** A page for editing that must be in use on this level. */
    private Page sibling(int block, int level) {
        Page page = editor.edit(block);
        if (page.isNew() || BtreePage.has(page, BtreePage.DELETED) || BtreePage.level(page) != level) {
            throw editor.corrupt(block, "a link leads to this page, which is not in use on level " + level);
        }
        return page;
    }

    private ColdvacException brokenLink(int left, int right) {
        return editor.corrupt(right, "the links between this page and block " + left + " do not match");
    }
}
