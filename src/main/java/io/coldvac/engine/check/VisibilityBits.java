package io.coldvac.engine.check;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.VisibilityPage;
import io.coldvac.engine.page.Fork;

/** Looks up heap blocks in a visibility map, through one cached page. For one thread. */
public final class VisibilityBits {
    private final Fork map;
    private final Page page = Page.allocate();
    private int cached = -1;
    private boolean readable;

    public VisibilityBits(Fork map) {
        this.map = map;
    }

    /** A missing or damaged map page promises nothing, as for PostgreSQL. */
    public int of(int heapBlock) {
        int block = VisibilityPage.blockOf(heapBlock);
        if (block != cached) {
            cached = block;
            readable = block < map.blocks() && read(block);
        }
        return readable ? VisibilityPage.bits(page, heapBlock) : 0;
    }

    private boolean read(int block) {
        try {
            map.read(block, page);
            return true;
        } catch (ColdvacException e) {
            if (e.code().kind() != ErrorCode.Kind.DAMAGED) {
                throw e;
            }
            return false;
        }
    }
}
