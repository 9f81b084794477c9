package io.coldvac.engine.page;

import io.coldvac.engine.edit.PageWatch;
import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.Page;
import org.jspecify.annotations.Nullable;

/** One worker's part in a scan of one fork. Blocks ascend within a run; runs come in any order. */
public interface PageVisitor {
    /**
     * Looks at a page whose checksum and header are good, or which is all zero, and returns whether it changed it. A
     * changed page is committed, so the change must leave the relation sound by itself. The view is valid only during
     * the call. A {@code CorruptPageException} or a read outside the page is reported with the file and the block.
     */
    boolean visit(int block, Page page);

    /**
     * Whether the heap page that {@link #visit} has just changed got nothing but hints and PD_ALL_VISIBLE, so that any
     * mix of its old and new sectors is a sound page.
     */
    default boolean onlyHinted() {
        return false;
    }

    /** Hears of a page that is damaged; it is never written. Returning lets the scan go on. */
    default void damaged(int block, ColdvacException damage) {
        throw damage;
    }

    /** The watch to start on each page whose change is to be described. A visitor that moves items returns its own. */
    default PageWatch watch() {
        return new PageWatch();
    }

    /** Follows the last block of each run. */
    default void endRun() {}

    /** Asked for after {@link #endRun}, if the run changed a page. */
    default @Nullable Receipt receipt() {
        return null;
    }

    /** Hears of each changed page of a run that the store failed to put in place. Recovery may yet do so. */
    interface Receipt {
        void inDoubt(int block, Page page);
    }

    /** The last call, made unless the scan failed. Calls on one range's visitors do not overlap: add up totals here. */
    default void finish() {}
}
