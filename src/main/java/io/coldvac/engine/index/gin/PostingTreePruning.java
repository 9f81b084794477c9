package io.coldvac.engine.index.gin;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.index.support.Downlinks;
import io.coldvac.engine.index.support.IndexEditor;
import io.coldvac.engine.index.support.PageKinds;
import io.coldvac.engine.index.support.Recycling;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Deletes empty leaves of posting trees. A parent's last child stays, since its keys could only pass to a page under
 * another parent. The first one stays because no link leads from a page to its left sibling.
 */
final class PostingTreePruning {
    /** A leaf, its left sibling and its parent. */
    private static final int PAGES_CHANGED = 3;

    private final IndexEditor editor;
    private final PageKinds<GinKind> kinds;
    private final Recycling recycling;
    private int deleted;

    PostingTreePruning(IndexEditor editor, PageKinds<GinKind> kinds, Recycling recycling) {
        this.editor = editor;
        this.kinds = kinds;
        this.recycling = recycling;
    }

    /** Returns the number of pages deleted. */
    int run(Downlinks downlinks) {
        BitSet leaves = kinds.setOf(GinKind.EMPTY, GinKind.ALL_DEAD);
        int[] parents = downlinks.parentsOf(leaves);
        editor.prefetch(parents);
        // Many small trees are the rule, so all their leaves are announced together.
        int[][] families = new int[parents.length][];
        Arrays.setAll(families, i -> editor.read(parents[i], GinPage::children));
        editor.prefetch(Arrays.stream(families)
                .flatMapToInt(children -> Downlinks.withNeighbours(children, leaves))
                .toArray());
        for (int i = 0; i < parents.length; i++) {
            prune(parents[i], families[i], leaves);
        }
        editor.editEach(kinds.blocksOf(GinKind.ALL_DEAD), DataLeaf::removeAll);
        return deleted;
    }

    private void prune(int parent, int[] children, BitSet leaves) {
        int left = children[0];
        for (int i = 1, position = 1; i < children.length - 1; i++) {
            int leaf = children[i];
            // A page without a downlink, left by an incomplete split, may lie on either side.
            if (leaves.get(leaf) && isLeafBefore(left, leaf) && isLeafBefore(leaf, children[i + 1])) {
                delete(parent, position, left, leaf, children[i + 1]);
            } else {
                left = leaf;
                position++;
            }
        }
    }

    private boolean isLeafBefore(int block, int next) {
        Page page = editor.read(block);
        if (page.isNew() || GinPage.typeOf(block, page, Integer.MAX_VALUE) != GinPage.Type.DATA_LEAF) {
            throw editor.corrupt(block, "a downlink leads here among those to leaves of a posting tree");
        }
        return GinPage.right(page) == next;
    }

    private void delete(int parent, int position, int left, int leaf, int right) {
        editor.begin(PAGES_CHANGED);
        GinPage.removeChild(editor.edit(parent), position);
        DataLeaf.setRight(editor.edit(left), right);
        Page page = editor.edit(leaf);
        DataLeaf.removeAll(page);
        GinPage.markDeleted(page, (int) recycling.stamp());
        kinds.set(leaf, recycling.allowsReuseOfStamp() ? GinKind.REUSABLE : GinKind.WAITING);
        deleted++;
    }
}
