package io.coldvac.engine.verify;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.format.ForkType;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.VisibilityPage;
import io.coldvac.engine.page.Fork;
import io.coldvac.engine.page.PageVisitor;

/** Checks the pages of a free space map or a visibility map by themselves. */
final class MapChecker implements PageVisitor {
    private final Fork map;
    private final String database;
    private final int heapBlocks;
    private final Findings findings;

    MapChecker(Fork map, String database, int heapBlocks, Findings findings) {
        this.map = map;
        this.database = database;
        this.heapBlocks = heapBlocks;
        this.findings = findings;
    }

    /** A stale free space map is harmless. A stale visibility bit would cover the page that the table grows next. */
    @Override
    public boolean visit(int block, Page page) {
        if (map.type() != ForkType.VISIBILITY_MAP) {
            return false;
        }
        long first = (long) block * VisibilityPage.HEAP_BLOCKS;
        int inUse = Math.clamp(heapBlocks - first, 0, VisibilityPage.HEAP_BLOCKS);
        for (int position = inUse; position < VisibilityPage.HEAP_BLOCKS; position++) {
            if (position % 32 == 0 && page.i64(Page.HEADER_BYTES + position / 4) == 0) {
                position += 31;
            } else if (VisibilityPage.bits(page, position) != 0) {
                String what = "a bit is set for block " + (first + position) + ", but the table has only " + heapBlocks;
                findings.add(Finding.Type.VISIBILITY_MAP, database, map.corrupt(block, what), null);
                break;
            }
        }
        return false;
    }

    @Override
    public void damaged(int block, ColdvacException damage) {
        findings.add(database, damage);
    }
}
