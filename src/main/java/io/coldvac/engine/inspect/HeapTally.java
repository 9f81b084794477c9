package io.coldvac.engine.inspect;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.catalog.Table;
import io.coldvac.engine.check.RowStatus;
import io.coldvac.engine.format.Feature;
import io.coldvac.engine.format.HeapTuple;
import io.coldvac.engine.format.LinePointer;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Xids;
import io.coldvac.engine.page.PageVisitor;

/** Counts the tuples and the free space of heap pages. For one thread. */
final class HeapTally {
    private static final int LINE_POINTER_BYTES = 4;

    long liveTuples;
    long liveBytes;
    long deadTuples;
    long deadBytes;
    long deadTuplesHeldBack;
    long deadItems;
    long pagesWithRemovable;
    long freeBytes;

    private final boolean[] kept = new boolean[Page.MAX_LINE_POINTERS + 1];
    private final RowStatus rows;
    private final int horizonXid;
    private final boolean exactFreeSpace;

    HeapTally(Cluster cluster, Table table) {
        this.rows = new RowStatus(cluster);
        this.horizonXid = cluster.horizon().xidFor(table.file().table());
        this.exactFreeSpace = cluster.control().version().has(Feature.EXACT_FREE_SPACE);
    }

    void count(Page page) {
        long removableBefore = removable();
        boolean hasUnusedSlot = false;
        for (int item = 1; item <= page.maxOffset(); item++) {
            int linePointer = page.linePointer(item);
            kept[item] = false;
            switch (LinePointer.state(linePointer)) {
                case LinePointer.NORMAL ->
                    kept[item] =
                            countTuple(page, page.item(item, HeapTuple.HEADER_BYTES), LinePointer.length(linePointer));
                case LinePointer.DEAD -> deadItems++;
                case LinePointer.UNUSED -> hasUnusedSlot = true;
                default -> {}
            }
        }
        pagesWithRemovable += removable() > removableBefore ? 1 : 0;
        // Before 18, pgstattuple counted only the room that one more tuple could take.
        if (exactFreeSpace) {
            freeBytes += page.gapBytes();
        } else if (page.maxOffset() < HeapTuple.MAX_PER_PAGE || (hasUnusedSlot && page.hasFlag(Page.HAS_FREE_LINES))) {
            freeBytes += Math.max(0, page.gapBytes() - LINE_POINTER_BYTES);
        }
    }

    /** Dead tuples behind the horizon, and dead line pointers. */
    long removable() {
        return deadTuples - deadTuplesHeldBack + deadItems;
    }

    /** Whether an item of the page that was counted last is a tuple that a vacuum or a rewrite keeps. */
    boolean keeps(int item) {
        return kept[item];
    }

    private boolean countTuple(Page page, int at, int length) {
        boolean inserted = rows.wasInserted(page, at);
        int deleter = inserted ? rows.deleter(page, at) : Xids.INVALID;
        if (inserted && deleter == Xids.INVALID) {
            liveTuples++;
            liveBytes += length;
            return true;
        }
        deadTuples++;
        deadBytes += length;
        boolean heldBack = !Xids.precedes(deleter, horizonXid);
        deadTuplesHeldBack += heldBack ? 1 : 0;
        return heldBack;
    }

    /** Counts the pages of a scan apart, and adds them to this tally when it ends. */
    PageVisitor visitor(Cluster cluster, Table table) {
        HeapTally own = new HeapTally(cluster, table);
        return new PageVisitor() {
            @Override
            public boolean visit(int block, Page page) {
                own.count(page);
                return false;
            }

            @Override
            public void finish() {
                add(own);
            }
        };
    }

    void add(HeapTally other) {
        liveTuples += other.liveTuples;
        liveBytes += other.liveBytes;
        deadTuples += other.deadTuples;
        deadBytes += other.deadBytes;
        deadTuplesHeldBack += other.deadTuplesHeldBack;
        deadItems += other.deadItems;
        pagesWithRemovable += other.pagesWithRemovable;
        freeBytes += other.freeBytes;
    }
}
