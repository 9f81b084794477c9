package io.coldvac.engine.index.support;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.NewFork;
import io.coldvac.engine.page.PageReader;
import java.util.BitSet;

/** The rewrite of an index in which every page keeps its block, so that no link changes. */
public final class PagewiseRewrite {
    /** What an access method does to one page, usually with a {@link TidRemap}. */
    @FunctionalInterface
    public interface Edit {
        /** Changes a copy of the page, which may be all zero. Returns whether it belongs in the free space map. */
        boolean apply(int block, Page page);
    }

    private PagewiseRewrite() {}

    /** Copies each page through {@code edit}, in order. Returns the reusable pages. */
    public static BitSet copy(Fork fork, NewFork target, Edit edit) {
        BitSet reusable = new BitSet();
        PageReader reader = new PageReader(fork, target.control());
        reader.namingDamage(() -> {
            for (int block = 0; block < fork.blocks(); block++) {
                Page page = reader.read(block);
                reusable.set(block, edit.apply(block, page));
                target.put(target.reserve(), page);
            }
        });
        return reusable;
    }
}
