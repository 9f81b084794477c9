package io.coldvac.engine.index.gin;

import static java.util.Objects.requireNonNull;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.NewFork;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The page that is being filled on one level of a new entry tree or posting tree. In both, a page's downlink bears the
 * highest key on it.
 */
abstract class GinLevel<L extends GinLevel<L>> {
    final NewFork target;
    final Page page = Page.allocate();

    private final int flags;
    private @Nullable L parent;
    private int block;

    GinLevel(NewFork target, int flags) {
        this.target = target;
        this.flags = flags;
        GinPage.initialize(page, flags);
    }

    abstract L newParent();

    /** Completes the page, which has its right link, and adds the downlink to it. */
    abstract void linkFrom(L above, int ownBlock);

    /** Writes the page, and begins its right sibling. */
    final void split() {
        if (parent == null) {
            parent = newParent();
            block = target.reserve();
        }
        int right = target.reserve();
        GinPage.setRight(page, right);
        linkFrom(requireNonNull(parent), block);
        write(block);
        block = right;
    }

    /** Writes the rightmost page of this level and of those above it, and returns the root. A new tree may follow. */
    final int finish(IntSupplier rootBlock) {
        L above = parent;
        if (above == null) {
            return write(rootBlock.getAsInt());
        }
        linkFrom(above, block);
        write(block);
        parent = null;
        return above.finish(rootBlock);
    }

    private int write(int to) {
        target.put(to, page);
        GinPage.initialize(page, flags);
        return to;
    }
}
